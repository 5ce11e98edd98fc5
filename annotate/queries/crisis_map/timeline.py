"""The steps of the time slider, and how many located posts each holds."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from annotate.formats.mark_blocks import NO_TIME, Shape, Source
from annotate.queries.crisis_map.selection import COLOURS, Count, Selection

_MOST_STEPS = 120
_MINUTES = [1, 5, 15, 30, 60, 180, 360, 720, *(1440 * days for days in (1, 2, 7, 30, 365, 3650, 36500))]


class Steps(NamedTuple):
    start: int  # In minutes since 1970.
    minutes: int
    number: int

    @property
    def end(self) -> int:
        return self.start + self.minutes * self.number


class MapTimeline(NamedTuple):
    start: datetime | None  # None if no post has a time.
    minutes: int  # Of a step.
    steps: list[Count]  # The first and last also hold any stray posts from before and after.
    untimed: Count
    located: Count


def steps_of(selection: Selection) -> Steps | None:
    """The same for any filters, so that the slider stays put."""
    if selection.table.period is None:
        return None
    first, last = selection.table.period
    minutes = next(size for size in _MINUTES if (last - first) // size < _MOST_STEPS)
    ahead = (selection.moment(first).utcoffset() or timedelta()) // timedelta(minutes=1)
    start = first - (first + ahead) % min(minutes, 1440)
    return Steps(start, minutes, (last - start) // minutes + 1)


def timeline_of(selection: Selection) -> MapTimeline:
    """Whatever the view's bounds in time."""
    table, steps = selection.table, steps_of(selection)
    rows = np.flatnonzero(selection.at_any_time & (table.shape != int(Shape.NAME)))
    timed = table.minute.take(rows) > NO_TIME
    totals = selection.count(rows[~timed]), selection.count(rows)
    if steps is None:
        return MapTimeline(None, 0, [], *totals)
    rows = rows[timed]
    step = ((table.minute.take(rows).astype(np.intp) - steps.start) // steps.minutes).clip(0, steps.number - 1)
    width = len(Source) + 1
    counts = np.bincount(step * width + selection.shades_once(rows) // COLOURS, minlength=steps.number * width)
    by_step = [Count(*row) for row in counts.reshape(-1, width)[:, :-1].tolist()]
    return MapTimeline(selection.moment(steps.start), steps.minutes, by_step, *totals)
