"""What an author's movement alone suggests, and why. It needs no label."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from statistics import median
from typing import NamedTuple

from learning.evacuation.clustering import NOISE
from learning.evacuation.movement import Movement
from learning.evacuation.positions import Position, centre_of
from learning.evacuation.timeline import EVACUATED, HOUR, SHELTERED, UNCLEAR, Rules, Timeline
from learning.geography import distances_km
from learning.wording import gettext_noop

# Hours from onset.
_WARNED = -72  # Whoever had gone before this did not go because of the event.
_PEAK = (-6, 12)  # Nobody is out on an errand.
_DANGER = (-12, 72)  # An absence counts if some of it falls here.
_STAYED = (-3, 48)  # And so does being at home.

_SHORTEST_HOURS = 18  # Between two posts from home, for there to be an evacuation between them.
_ERRAND_HOURS = 8
_SAME_KM = 0.15  # Two posts whose distances from home differ by less are taken to be from one place.
_COMPARED = 20  # Posts at each end of an absence.
_ERRAND_KM = 25
_ROUGHER = 3
_CITED = 3


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str
    chance: float  # A rough one that the label is right.
    reason: str  # What the movement shows, whatever the label.
    evidence: Sequence[int] = ()
    left: float | None = None  # When they were first seen away, in seconds since 1970.
    returned: float | None = None  # When they were next seen at home.


# Under half an hour, one hour, and more.
_BEFORE = (
    gettext_noop("minutes before onset"),
    gettext_noop("an hour before onset"),
    gettext_noop("{count} hours before onset"),
)
_AFTER = (
    gettext_noop("minutes after onset"),
    gettext_noop("an hour after onset"),
    gettext_noop("{count} hours after onset"),
)


class _Sighting(NamedTuple):
    hours: float
    km: float
    key: int
    cluster: int
    small_hours: bool


def judge(timeline: Timeline, movement: Movement, rules: Rules) -> Verdict:
    onset = timeline.onset
    if onset is None:
        return Verdict(UNCLEAR, 0.34, gettext_noop("The event has no onset, so movement shows nothing"))
    located = [
        (entry, cluster, clock)
        for entry, position, cluster, clock in zip(
            timeline.entries, movement.positions, movement.cluster_of, movement.clocks, strict=True
        )
        if position is Position.POINT and clock
    ]
    points = [(entry.lat or 0.0, entry.lon or 0.0) for entry, _, _ in located]
    hours = [(clock.timestamp() - onset) / HOUR for _, _, clock in located]
    earlier = [point for point, when in zip(points, hours, strict=True) if when < _WARNED]
    base = movement.home or (centre_of(earlier) if len(earlier) > 1 else None)
    if base is None:
        return Verdict(
            UNCLEAR, 0.5, gettext_noop("No home was found, and too few positions come before the event to compare with")
        )
    seen = sorted(
        _Sighting(when, km, entry.key, cluster, clock.hour < 6)
        for when, km, (entry, cluster, clock) in zip(hours, distances_km(points, base).tolist(), located, strict=True)
    )
    if movement.home:
        return _read(seen, onset, rules.away_km, homed=True)
    # A few scattered posts are no home, but they still show who has gone a long way.
    verdict = _read(seen, onset, _ROUGHER * rules.away_km, homed=False)
    return replace(
        verdict,
        chance=0.85 * verdict.chance,
        reason=gettext_noop("No home was found. {why}").format(why=verdict.reason),
    )


def _read(seen: Sequence[_Sighting], onset: float, away_km: float, *, homed: bool) -> Verdict:
    near = [one for one in seen if one.km <= away_km]
    if absence := max(_absences(seen, near, away_km), key=len, default=None):
        first, km = absence[0], _distance(median(one.km for one in absence))
        if first.hours < _WARNED:
            already = (
                gettext_noop("Already {km} from home {when}")
                if homed
                else gettext_noop("Already {km} from the earlier posts {when}")
            )
            return Verdict(UNCLEAR, 0.6, already.format(km=km, when=_moment(first.hours)), _cite(absence))
        back = next((one for one in near if one.hours > absence[-1].hours), None)
        away = gettext_noop("{km} from home {when}") if homed else gettext_noop("{km} from the earlier posts {when}")
        reason = away.format(km=km, when=_span(absence))
        if back:
            reason = gettext_noop("{why}, and back {when}").format(why=reason, when=_moment(back.hours, on=True))
        left, returned = onset + first.hours * HOUR, onset + back.hours * HOUR if back else None
        return Verdict(EVACUATED, _chance(absence), reason, _cite(absence), left, returned)
    if stayed := _within(near, _STAYED):
        within = (
            gettext_noop("Within {km} of home {when}")
            if homed
            else gettext_noop("Within {km} of the earlier posts {when}")
        )
        place = gettext_noop("At home {when}") if homed and all(one.cluster == 0 for one in stayed) else within
        return Verdict(
            SHELTERED, _chance(stayed), place.format(km=_distance(away_km), when=_span(stayed)), _cite(stayed)
        )
    if elsewhere := _within(seen, _STAYED):
        return Verdict(
            UNCLEAR,
            0.5,
            gettext_noop("Seen only at usual places or on short outings {when}").format(when=_span(elsewhere)),
        )
    return Verdict(
        UNCLEAR,
        0.7,
        gettext_noop("No usable position from {when} to the end of day 2").format(when=_moment(_STAYED[0])),
    )


def _absences(seen: Sequence[_Sighting], at_home: Sequence[_Sighting], away_km: float) -> list[list[_Sighting]]:
    """Runs of posts from elsewhere that no commute, errand or check-in explains."""
    last_home = max((one.hours for one in at_home if one.hours < 0), default=_WARNED)
    usual = {one.cluster for one in seen if one.hours < min(last_home, _WARNED)} - {NOISE}
    telling = [one for one in seen if one.km <= away_km or one.cluster not in usual]
    times = [-inf, *(one.hours for one in at_home), inf]
    absences = []
    for away, posts in groupby(telling, lambda one: one.km > away_km):
        run = [one for one in posts if one.hours >= _WARNED or one.km >= _ERRAND_KM] if away else []
        if not run or run[0].hours > _DANGER[1] or run[-1].hours < _DANGER[0]:
            continue
        before, after = times[bisect_left(times, run[0].hours) - 1], times[bisect_right(times, run[-1].hours)]
        if after < _PEAK[1] or after - before < _SHORTEST_HOURS:
            continue
        stayed_on = any(
            later.hours - one.hours >= _ERRAND_HOURS and abs(later.km - one.km) < _SAME_KM
            for one in run[:_COMPARED]
            for later in run[-_COMPARED:]
        )
        sheltering = before < _PEAK[0] and any(one.small_hours or _PEAK[0] <= one.hours < _PEAK[1] for one in run)
        if stayed_on or sheltering or any(one.km >= _ERRAND_KM for one in run):
            absences.append(run)
    return absences


def _within(seen: Sequence[_Sighting], hours: tuple[int, int]) -> list[_Sighting]:
    return [one for one in seen if hours[0] <= one.hours < hours[1]]


def _chance(seen: Sequence[_Sighting]) -> float:
    return 0.92 - 0.35 / len(seen)


def _cite(seen: Sequence[_Sighting]) -> list[int]:
    return [one.key for one in sorted(sorted(seen, key=lambda one: abs(one.hours))[:_CITED])]


def _distance(km: float) -> str:
    return f"{km:,.0f} km" if km >= 10 else f"{round(km, 1):g} km" if km >= 1 else f"{km * 1000:.0f} m"


def _span(seen: Sequence[_Sighting]) -> str:
    first, last = _moment(seen[0].hours), _moment(seen[-1].hours)
    return (
        _moment(seen[0].hours, on=True)
        if first == last
        else gettext_noop("from {when} until {until}").format(when=first, until=last)
    )


def _moment(hours: float, *, on: bool = False) -> str:
    """Day 1 is the first 24 hours after onset."""
    if hours >= 24:
        return (gettext_noop("on day {count}") if on else gettext_noop("day {count}")).format(
            count=int(hours // 24) + 1
        )
    if hours <= -48:
        return gettext_noop("{count} days before onset").format(count=round(-hours / 24))
    whole = round(abs(hours))
    return (_BEFORE if hours < 0 else _AFTER)[min(whole, 2)].format(count=whole)
