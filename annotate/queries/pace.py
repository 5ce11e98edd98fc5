"""How fast the team answers, and when it will finish."""

import math
import statistics
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from annotate.models import NAMED, Item, Project, Tally
from annotate.models.tallies import Facet
from annotate.queries.silver import silver_count

DAYS_SHOWN = 14
WINDOW = timedelta(days=7)
MIN_ANSWERS = 10
MIN_CLOSED_ITEMS = 20
HORIZON = timedelta(days=3650)
# Student's t at 97.5%, by the number of periods into which the window is cut.
_T = {3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447}


@dataclass(frozen=True)
class Pace:
    """Answers an hour, by the clock, with a 95% interval."""

    hourly: float
    low: float
    high: float
    answers: int
    span: timedelta


@dataclass(frozen=True)
class Finish:
    """A time is None when it is beyond `HORIZON`."""

    expected: datetime | None
    earliest: datetime | None
    latest: datetime | None


@dataclass(frozen=True)
class Outlook:
    days: dict[date, int]  # Answers on each of the last days. Imported ones are nobody's pace.
    answers_left: int
    pace: Pace | None
    finish: Finish | None

    @property
    def recent(self) -> int:
        return sum(self.days.values())


def outlook(project: Project, now: datetime) -> Outlook:
    today = now.astimezone(UTC).date()
    days = [today - timedelta(days=ago) for ago in reversed(range(DAYS_SHOWN))]
    scopes = [Facet.EFFORT.scope("open"), Facet.EFFORT.scope("closed"), *map(Facet.PACE.scope, days)]
    found = {tally.scope: tally for tally in Tally.objects.filter(project=project, scope__in=scopes)}
    opened, closed, *daily = (found.get(scope, Tally()) for scope in scopes)
    minutes = {day: tally.counts.get("minutes", {}) for day, tally in zip(days, daily, strict=True)}
    left = _answers_left(project, opened, closed)
    pace = _pace(minutes, now)

    def reached(hourly: float) -> datetime | None:
        return now + timedelta(hours=left / hourly) if left / hourly < HORIZON / timedelta(hours=1) else None

    finish = Finish(reached(pace.hourly), reached(pace.high), reached(pace.low)) if pace and left else None
    return Outlook({day: sum(counts.values()) for day, counts in minutes.items()}, left, pace, finish)


def _answers_left(project: Project, opened: Tally, closed: Tally) -> int:
    overlap = max(project.overlap, 2) if project.lean else project.overlap
    each = 1 + (overlap - 1) * project.overlap_share
    if (project.lean or 1 < overlap < project.max_overlap) and closed.items >= MIN_CLOSED_ITEMS:
        # How often a further opinion is needed can only be seen. The bounds hold it to the present settings.
        seen = closed.counts["effort"]["answers"] / closed.items
        each = min(max(seen, 1 if project.lean else each), max(overlap, project.max_overlap))
    unfinished = project.item_count - project.decided_count - project.disputed_count - silver_count(project)
    if project.kind.share_rule:
        # At best, since a doubtful mention of a name takes an answer of its own.
        unsettled = project.items.filter(state__in=[Item.State.FRESH, Item.State.STARTED], withdrawn=False)
        unsettled = unsettled.exclude(silvered=True, state=Item.State.FRESH)
        unfinished = max(opened.items, unsettled.filter(NAMED).values("fingerprint").distinct().count())
    given = opened.counts.get("effort", {}).get("answers", 0)
    return max(unfinished, round((unfinished - opened.items) * each + max(opened.items, opened.items * each - given)))


def _pace(minutes: dict[date, dict[str, int]], now: datetime) -> Pace | None:
    """From the first answer in the window until now, so that idle time counts and a new project is not slowed."""
    by_age: Counter[int] = Counter()
    for day, counts in minutes.items():
        since_midnight = (now - datetime.combine(day, time(), UTC)) // timedelta(minutes=1)
        by_age.update({since_midnight - int(minute): count for minute, count in counts.items()})
    oldest = WINDOW // timedelta(minutes=1)
    recent = {max(0, age): count for age, count in by_age.items() if age < oldest}
    answers = sum(recent.values())
    if answers < MIN_ANSWERS:
        return None
    length = max(recent) + 1
    periods = [0] * min(max(_T), length)
    for age, count in recent.items():
        periods[age * len(periods) // length] += count
    # People work in bursts, so the spread between periods is usually well above what chance arrivals would give.
    error = statistics.NormalDist().inv_cdf(0.975) / math.sqrt(answers)
    if len(periods) in _T:
        error = max(error, _T[len(periods)] * statistics.stdev(periods) * math.sqrt(len(periods)) / answers)
    hourly = 60 * answers / length
    return Pace(hourly, hourly / math.exp(error), hourly * math.exp(error), answers, timedelta(minutes=length))
