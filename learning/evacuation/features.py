"""What the ensemble reads of a timeline: wording, distance from home and movement, in bins of time around onset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.evacuation.keywords import is_relevant
from learning.evacuation.movement import Movement, trace
from learning.evacuation.positions import Position
from learning.evacuation.rule import Verdict, judge
from learning.evacuation.timeline import HOUR, Rules, Timeline
from learning.geography import distances_km, unit_vectors
from learning.links.place import EARTH_RADIUS_KM
from learning.protocol import Floats, Integers

WHOLE = 0
BIN_HOURS = (4, 8, 24, 48, 96, WHOLE)
DISTANCE, MOVEMENT = slice(0, 3), slice(3, 5)  # The columns of a bin.
COLUMNS = 5
# Of each author's posts, only this many nearest to onset are embedded, and this many of the relevant ones.
EMBEDDED = 24
VECTOR_STEP = np.float32(1 / 500)  # Of a unit vector that is kept as bytes.
_LONGEST_TEXT = 1000


class View(NamedTuple):
    """One way to bin a timeline. Onset is the edge of a bin."""

    hours: int
    filtered: bool  # Only relevant posts count.
    period_days: int

    @property
    def bins(self) -> int:
        return 2 * ceil(24 * self.period_days / self.hours) if self.hours else 1

    def bin_of(self, hours: Floats) -> Integers:
        return (hours // self.hours).astype(np.intp) + self.bins // 2 if self.hours else np.zeros(len(hours), np.intp)


@cache
def views(period_days: int) -> dict[View, slice]:
    """Each with its rows of `Features.spatial`."""
    found, start = {}, 0
    for view in (View(hours, filtered, period_days) for filtered in (False, True) for hours in BIN_HOURS):
        found[view] = slice(start, start := start + view.bins)
    return found


@dataclass(frozen=True, slots=True)
class Features:
    verdict: Verdict
    housed: bool  # A home was found.
    spatial: NDArray[np.float16]  # A row for each bin of each view.
    # The rest have a row for each embedded post.
    keys: Integers
    hours: Floats  # From onset.
    relevant: NDArray[np.bool_]
    vectors: NDArray[np.int8]

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in (self.spatial, self.keys, self.hours, self.relevant, self.vectors))


def describe(timeline: Timeline, rules: Rules, embed: Callable[[str], NDArray[np.int8]], width: int) -> Features:
    """A post with no time, as is every post of an event with no onset, adds its wording at onset and nothing else."""
    entries, onset = timeline.entries, timeline.onset
    movement = trace(timeline, rules)
    timed = np.array([onset is not None and entry.time is not None for entry in entries], bool)
    hours = np.array([((entry.time or 0) - (onset or 0)) / HOUR for entry in entries], np.float32) * timed
    inside = np.flatnonzero(np.abs(hours) < 24 * rules.period_days).tolist()
    relevant = np.zeros(len(entries), bool)
    relevant[inside] = [is_relevant(entries[index], rules) for index in inside]

    nearest = sorted(
        (index for index in inside if entries[index].text.strip()),
        key=lambda index: (not timed[index], abs(hours[index]), entries[index].text),
    )
    chosen = sorted({*nearest[:EMBEDDED], *[index for index in nearest if relevant[index]][:EMBEDDED]})
    vectors = np.array([embed(entries[index].text[:_LONGEST_TEXT]) for index in chosen], np.int8).reshape(-1, width)
    keys = np.array([entries[index].key for index in chosen], np.int64)

    located = [index for index in inside if timed[index] and movement.positions[index] is Position.POINT]
    spatial = _spatial(timeline, movement, sorted(located, key=hours.__getitem__), hours, relevant, rules)
    verdict = judge(timeline, movement, rules)
    return Features(verdict, movement.home is not None, spatial, keys, hours[chosen], relevant[chosen], vectors)


def _spatial(
    timeline: Timeline,
    movement: Movement,
    located: Sequence[int],
    hours: Floats,
    relevant: NDArray[np.bool_],
    rules: Rules,
) -> NDArray[np.float16]:
    """An empty bin is all zeros, which neither being at home nor keeping still is."""
    layout = views(rules.period_days)
    spatial = np.zeros((sum(view.bins for view in layout), COLUMNS), np.float16)
    if not located:
        return spatial
    # Every post once for each view that it is in, so that all views are summed together.
    posts = [np.flatnonzero(relevant[located] | (not view.filtered)) for view in layout]
    bins = [
        rows.start + view.bin_of(hours[located][kept]) for (view, rows), kept in zip(layout.items(), posts, strict=True)
    ]
    points = np.array([timeline.entries[index][2:4] for index in located])[np.concatenate(posts)]
    rows, starts, counts = np.unique(np.concatenate(bins), return_index=True, return_counts=True)

    moved = np.add.reduceat(distances_km(points, points[starts].repeat(counts, axis=0)), starts) / counts
    spatial[rows, MOVEMENT] = np.transpose([1 - (step := _beyond(moved, rules.away_km)), step])
    if movement.home:
        sums, home = np.add.reduceat(unit_vectors(points), starts), unit_vectors(movement.home)
        km = EARTH_RADIUS_KM * np.arctan2(np.linalg.norm(np.cross(sums, home), axis=1), sums @ home)
        away, far = _beyond(km, rules.away_km), _beyond(km, 100 * rules.away_km)
        spatial[rows, DISTANCE] = np.transpose([1 - away, away - far / 2, far])
    return spatial


def _beyond(km: NDArray[np.float64], half_way: float) -> NDArray[np.float64]:
    return km / (km + half_way)
