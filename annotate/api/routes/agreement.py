"""How far people agree, and how they do on gold questions. An `Estimate` has a 95% interval."""

from dataclasses import replace
from typing import Literal, TypedDict

from django.shortcuts import get_object_or_404

from annotate.api.paging import Page, Paging
from annotate.api.routes.events import event_of
from annotate.api.routes.items import Listed, to_list
from annotate.api.routing import route
from annotate.api.shapes import Id, expose
from annotate.models import Annotation, Contribution, Member, Role
from annotate.models.tallies import Facet
from annotate.queries.agreement import Slice, Slices
from annotate.queries.anchoring import Record, checks_behind, records
from annotate.queries.behind import Reading, contributions, readings
from annotate.queries.confusion import Cell, Row, confusion
from annotate.queries.dashboard import Summary, summarise
from annotate.queries.names import disputed_names, read_name, settled_names
from annotate.queries.pace import Pace
from annotate.queries.shown import Shown
from learning.agreement_intervals import Estimate

expose(Slice, "title", scope="tally.scope", items="tally.items", figures=dict[str, Estimate])
expose(Summary, "annotations annotators overall blind suggested audit assessment outlook", called="Agreement")
expose(Pace, "hourly low high answers")
expose(Record, "member trust accepted flagged", called="GoldRecord")
expose(Reading, "who answer")
expose(Row, "code title cells", called="ConfusionRow")
expose(Cell, "scope against pairs agrees", called="ConfusionCell")


class DisputedName(TypedDict):
    scope: str
    event: int
    name: str | None
    labels: dict[str, int]
    unmarked: int
    items: int
    settled_as: str | None


class ItemBehind(TypedDict):
    item: Listed
    readings: list[Reading]


class GoldAnswer(TypedDict):
    item: Listed
    annotation: Annotation


@route("GET", "agreement/", Role.REVIEWER)
def get_agreement(member: Member) -> Summary:
    """The dashboard's headline figures, its judgement in words, and the team's pace."""
    return summarise(Slices(member.project))


@route("GET", "agreement/by/<str:facet>/", Role.REVIEWER)
def list_agreement(member: Member, paging: Paging, facet: Literal["person", "pair", "event", "day"]) -> Page[Slice]:
    """Days from the latest; anything else from the most surely low agreement."""
    slices = Slices(member.project)
    page = paging.by_place(slices.ranked(Facet(facet)))
    return Page(slices.read(page.results), page.next)


@route("GET", "agreement/confusion/", Role.REVIEWER)
def list_confusion(member: Member, paging: Paging) -> Page[Row]:
    """Which labels people take for one another: the lower triangle of the matrix."""
    return paging.by_place(confusion(member.project))


@route("GET", "agreement/names/", Role.REVIEWER)
def list_disputed_names(member: Member, paging: Paging, event: Id | None = None) -> Page[DisputedName]:
    """Most disagreed on first. A `name` is null where it stands only inside what the project masks."""
    project, settled = member.project, settled_names(member.project)
    page = paging.by_place(disputed_names(project, event and event_of(member, event).pk))
    return page.map(lambda tally: read_name(project, tally)).map(
        lambda name: DisputedName(
            scope=name.scope,
            event=name.event_id,
            name=name.text,
            labels=dict(name.labels),
            unmarked=name.unmarked,
            items=name.items,
            settled_as=settled.get(name.scope),
        )
    )


@route("GET", "agreement/items/", Role.REVIEWER)
def list_items_behind(
    member: Member, paging: Paging, scope: str = "all", measure: str = "", differing: bool = False
) -> Page[ItemBehind]:
    """The items behind any figure that has a `scope`, worst agreement first."""
    project = member.project
    page = paging.by_place(contributions(project, scope, measure, differing=differing))
    (part,) = Slices(project).get(scope)
    items = to_list(project.items.all()).in_bulk([each.item_id for each in page.results])

    def behind(each: Contribution) -> ItemBehind:
        item, found = items[each.item_id], readings(project, part.tally, each.item)
        return ItemBehind(
            item=item, readings=[replace(one, answer=Shown(item).listed(one.answer) or {}) for one in found]
        )

    return page.map(behind)


@route("GET", "agreement/gold/", Role.REVIEWER)
def list_gold_records(member: Member, paging: Paging) -> Page[Record]:
    """Each person's trust, and how often they `accepted` a suggestion that was wrong on purpose."""
    return paging.by_place(records(member.project.members.select_related("user")))


@route("GET", "agreement/gold/<int:member_id>/", Role.REVIEWER)
def list_gold_answers(member: Member, paging: Paging, member_id: Id) -> Page[GoldAnswer]:
    """The answers that a person's trust is made of, worst first. The item's decision is the key."""
    checks = checks_behind(get_object_or_404(member.project.members, pk=member_id))
    return paging.by_place(checks).map(lambda check: GoldAnswer(item=check.item, annotation=check))
