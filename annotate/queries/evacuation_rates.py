"""What an event's authors did, in aggregate. Nothing that leaves here is about fewer than five of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from annotate.kinds.base import Answer
from annotate.models import Event, Project
from annotate.queries.author_exports import SMALLEST_GROUP
from annotate.queries.authors import zones_of
from learning.agreement_intervals import Estimate
from learning.evacuation.rates import Group, departures, disclose, large_or_none
from learning.evacuation.timeline import EVACUATED, SHELTERED, UNCLEAR

STEP_HOURS = 6
_ZONE = "zone:"  # So that no zone's name can be taken for one of the next two.
OUTSIDE, NO_HOME = "outside", "no home"


class _Answered(NamedTuple):
    answer: Answer
    place: str


@dataclass(frozen=True)
class Rates:
    """A figure that is missing is hidden, or has nobody in it. Which of the two is not told."""

    zones: dict[str, Estimate]  # By name.
    others: dict[str, Estimate]  # `OUTSIDE` and `NO_HOME`.
    pooled: Estimate | None  # All whose own figure is missing.
    total: Estimate | None
    unclear: int | None
    departures: dict[int, Estimate]  # The share of evacuees known to have left by this many hours from onset.


class Sources(NamedTuple):
    """No author is in both, so neither can be subtracted from the other."""

    decided: Rates
    suggested: Rates


def rates_of(project: Project, event: Event) -> Sources:
    cohort = project.authors.filter(event=event, item__withdrawn=False)
    rows = list(cohort.values_list("item__decision__answer", "item__suggestion", "zone", "home_lat"))
    decided = [(answer, zone, lat) for answer, _, zone, lat in rows if answer]
    corrected = [answer for answer, _, _ in decided if answer.get("home")]
    zones = zones_of(event, [answer["home"] for answer in corrected])
    by_people = [_Answered(answer, _place(zone, True)) for answer, zone in zip(corrected, zones, strict=True)]
    by_people += [_Answered(one, _place(zone, lat is not None)) for one, zone, lat in decided if not one.get("home")]
    by_model = [_Answered(one, _place(zone, lat is not None)) for made, one, zone, lat in rows if one and not made]
    period = project.settings["period_days"]
    return Sources(_rates(by_people, event, period), _rates(by_model, event, period))


def _place(zone: str, housed: bool) -> str:
    return _ZONE + zone if zone else OUTSIDE if housed else NO_HOME


def _rates(authors: Sequence[_Answered], event: Event, period_days: int) -> Rates:
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for answer, place in authors:
        labels[place][answer["label"]] += 1
    groups = {place: Group(counts[EVACUATED], counts[SHELTERED]) for place, counts in labels.items()}
    shown, rest = disclose(groups, SMALLEST_GROUP)
    total = sum(shown.values(), rest or Group())
    unclear = sum(counts[UNCLEAR] for counts in labels.values())
    times = [datetime.fromisoformat(answer["left"]) for answer, _ in authors if answer.get("left")]
    return Rates(
        zones={place.removeprefix(_ZONE): group.rate for place, group in shown.items() if place.startswith(_ZONE)},
        others={place: group.rate for place, group in shown.items() if not place.startswith(_ZONE)},
        pooled=rest.rate if rest else None,
        total=total.rate if total.size else None,
        unclear=unclear if large_or_none(unclear, SMALLEST_GROUP) else None,
        departures=_departures(times, total.evacuated, event.onset, period_days) if total.size and event.onset else {},
    )


def _departures(times: Sequence[datetime], evacuees: int, onset: datetime, period_days: int) -> dict[int, Estimate]:
    last = 24 * period_days // STEP_HOURS
    steps = (ceil((time - onset) / timedelta(hours=STEP_HOURS)) for time in times)
    curve = departures((max(step, -last) for step in steps if step <= last), evacuees, SMALLEST_GROUP)
    return {step * STEP_HOURS: share for step, share in curve.items()}
