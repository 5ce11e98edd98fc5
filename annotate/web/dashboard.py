"""The agreement dashboard, its full lists, and the items behind each figure."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.errors import NotFound
from annotate.models import Member, Role, Tally
from annotate.models.tallies import Facet
from annotate.queries.agreement import Slices
from annotate.queries.anchoring import checks_behind, records
from annotate.queries.behind import contributions, grouped, readings
from annotate.queries.confusion import confusion
from annotate.queries.dashboard import summarise
from annotate.queries.names import Name, disputed_names, read_name, settled_names
from annotate.queries.pace import DAYS_SHOWN
from annotate.web.charts import agreement_by_day, answers_by_day
from annotate.web.pages import page_asked, project_page, show

ROWS_SHOWN = 6  # Of each list, on the dashboard itself.
ROWS_A_PAGE = 50
ITEMS_A_PAGE = 20
_LISTS = {
    "annotators": (Facet.PERSON, gettext_lazy("Annotator"), gettext_lazy("Agreement by annotator")),
    "pairs": (Facet.PAIR, gettext_lazy("Pair"), gettext_lazy("Agreement by pair")),
    "events": (Facet.EVENT, gettext_lazy("Event"), gettext_lazy("Agreement by event")),
    "days": (Facet.DAY, gettext_lazy("Day"), gettext_lazy("Agreement by day")),
}


@project_page(Role.REVIEWER)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    slices = Slices(project)
    summary = summarise(slices)
    # One row more than is shown tells whether there are others, without counting them.
    lists = {
        name: slices.read(slices.ranked(facet)[: DAYS_SHOWN if facet == Facet.DAY else ROWS_SHOWN + 1])
        for name, (facet, *__) in _LISTS.items()
    }
    settled = settled_names(project)
    names = _names(slices, disputed_names(project).exclude(scope__in=settled)[: ROWS_SHOWN + 1], settled)
    return show(
        request,
        member,
        "dashboard/panels.html" if request.headers.get("HX-Request") else "dashboard/dashboard.html",
        summary=summary,
        lists={name: _top(rows) for name, rows in {**lists, "names": names, "gold": summary.records}.items()},
        settled=len(settled),
        confusion=confusion(project),
        pace_chart=answers_by_day(project, summary.outlook.days),
        agreement_chart=agreement_by_day(project, lists["days"][::-1]),
    )


@project_page(Role.REVIEWER)
def full_list(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    slices = Slices(member.project)
    context: dict[str, Any]
    if name in _LISTS:
        facet, column, title = _LISTS[name]
        page = page_asked(request, slices.ranked(facet), ROWS_A_PAGE)
        context = {"title": title, "column": column, "rows": slices.read(page)}
    elif name == "names" and member.project.kind.named:
        event = {str(pk): event for pk, event in slices.events.items()}.get(request.GET.get("event", ""))
        page = page_asked(request, disputed_names(member.project, event.pk if event else None), ROWS_A_PAGE)
        context = {"title": _("Names most disagreed on"), "rows": _names(slices, page, settled_names(member.project))}
        context |= {"events": slices.events.values(), "event": event}
    elif name == "gold":
        page = page_asked(request, records(slices.members.values()), ROWS_A_PAGE)
        context = {"title": _("Gold questions"), "rows": page}
    else:
        raise NotFound(_("The dashboard has no such list."))
    return show(request, member, "dashboard/list.html", name=name, page=page, **context)


@project_page(Role.REVIEWER)
def items_behind(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    measures = project.kind.scoreboard.measures
    scope, measure = request.GET.get("scope", Facet.ALL.scope()), request.GET.get("measure", "")
    differing = "differing" in request.GET
    page = page_asked(request, contributions(project, scope, measure, differing=differing), ITEMS_A_PAGE)
    (part,) = Slices(project).get(scope)
    return show(
        request,
        member,
        "dashboard/items.html",
        part=part,
        measure=measures[measure].title if measure else None,
        differing=differing,
        page=page,
        rows=[(each.item, readings(project, part.tally, each.item)) for each in page],
    )


@project_page(Role.REVIEWER)
def checks(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    person = member.project.members.select_related("user").filter(pk=member_id).first()
    if person is None:
        raise NotFound(_("There is no such person in this project."))
    rows = []
    for check in checks_behind(person):
        answers = [
            (_("The key"), check.item.decision.answer if hasattr(check.item, "decision") else None),
            (_("The wrong suggestion"), check.suggestion if check.trap else None),
            (str(person), check.answer),
        ]
        given = [(who, answer) for who, answer in answers if answer is not None]
        rows.append((check.item, grouped(member.project, check.item, given)))
    return show(request, member, "dashboard/checks.html", person=person, records=records([person]), rows=rows)


def _names(slices: Slices, tallies: Iterable[Tally], settled: dict[str, str]) -> list[tuple[Name, str, str]]:
    """Each with its event, and the label that it was settled as."""
    names = [read_name(slices.project, tally) for tally in tallies]
    return [(name, str(slices.events.get(name.event_id, "")), settled.get(name.scope, "")) for name in names]


def _top(rows: Any) -> dict[str, Any]:
    return {"rows": rows[:ROWS_SHOWN], "more": len(rows) > ROWS_SHOWN}


urlpatterns = [
    path("agreement/", dashboard, name="dashboard"),
    path("agreement/items/", items_behind, name="dashboard-items"),
    path("agreement/gold/<int:member_id>/", checks, name="dashboard-checks"),
    path("agreement/<slug:name>/", full_list, name="dashboard-list"),
]
