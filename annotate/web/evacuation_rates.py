"""The page on which a lead sees how many evacuated from each zone, and when."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from annotate.errors import Refused
from annotate.models import Member, Role
from annotate.queries.author_exports import SMALLEST_GROUP
from annotate.queries.authors import UNNAMED_ZONE
from annotate.queries.evacuation_rates import NO_HOME, OUTSIDE, STEP_HOURS, Sources, rates_of
from annotate.queries.events import shapes_of
from annotate.web.editors import allows_tiles
from annotate.web.pages import project_page, show
from learning.agreement_intervals import Estimate

_SOURCES = (gettext_lazy("Decisions"), gettext_lazy("Model suggestions"))
_OTHERS = {OUTSIDE: gettext_lazy("Outside the zones"), NO_HOME: gettext_lazy("No home found")}
_LONGEST_TICK = 18


class Row(NamedTuple):
    name: str
    figures: Sequence[Estimate | None]  # One for each source.


@require_safe
@project_page(Role.LEAD)
@allows_tiles
def rates(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if not project.kind.by_author:
        raise Refused(_("This kind of project has no evacuation rates."))
    events = list(project.events.all())
    event = next((one for one in events if str(one.pk) == request.GET.get("event")), events[0] if events else None)
    if event is None:
        return show(request, member, "rates/page.html")
    sources = rates_of(project, event)
    if not any(source.total for source in sources):
        return show(request, member, "rates/page.html", event=event, events=events, least=SMALLEST_GROUP)
    rows = _rows(sources)
    zones = [{name: asdict(rate) for name, rate in source.zones.items()} for source in sources]
    return show(
        request,
        member,
        "rates/page.html",
        event=event,
        events=events,
        least=SMALLEST_GROUP,
        sources=sources,
        rows=rows,
        pooled=Row(_("All hidden groups together"), [source.pooled for source in sources]),
        total=Row(_("Everyone"), [source.total for source in sources]),
        zone_chart=rows and _plot([Row(_clipped(row.name), row.figures) for row in rows]),
        departure_chart=_departure_chart(sources),
        map={"box": box, "rates": zones, "unnamed": UNNAMED_ZONE} if (box := shapes_of(event, "zones").box) else None,
    )


def _rows(sources: Sources) -> list[Row]:
    names = sorted({name for source in sources for name in source.zones})
    rows = [
        Row(_("Unnamed zone") if name == UNNAMED_ZONE else name, [source.zones.get(name) for source in sources])
        for name in names
    ]
    others = [Row(str(title), [source.others.get(key) for source in sources]) for key, title in _OTHERS.items()]
    return rows + [row for row in others if any(row.figures)]


def _departure_chart(sources: Sources) -> str:
    known = [hours for source in sources for hours in source.departures]
    if not known:
        return ""
    axis = range(min(0, *known), max(0, *known) + 1, STEP_HOURS)
    return _plot(
        [
            Row(_("{hours:+} h").format(hours=at) if at else _("Onset"), [one.departures.get(at) for one in sources])
            for at in axis
        ]
    )


def _plot(rows: Sequence[Row]) -> str:
    """As `static/js/dashboard/charts.js` takes it."""
    series = [
        {"name": str(name), "points": [asdict(row.figures[place] or Estimate()) for row in rows]}
        for place, name in enumerate(_SOURCES)
    ]
    return json.dumps({"labels": [row.name for row in rows], "series": series})


def _clipped(name: str) -> str:
    return name if len(name) <= _LONGEST_TICK else f"{name[: _LONGEST_TICK - 1]}…"


urlpatterns = [path("rates/", rates, name="evacuation-rates")]
