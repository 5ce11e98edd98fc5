"""The named places of a view: the areas that cannot be points, the most mentioned, and the new and rising."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotate.formats.mark_blocks import NO_TIME, OWN, TYPES, Shape, Source
from annotate.queries.crisis_map.selection import COLOURS, Count, Rows, Selection
from annotate.queries.crisis_map.table import key_of
from annotate.queries.crisis_map.timeline import steps_of
from annotate.retelling import retold

LISTED = 12
_OUTLINED = 60
_LEAST_RISING = 3  # Posts, and at least twice as many as in the span before.
_RECENT_SHARE = 8  # Of the timeline, when the view has no start.


class MapPlace(NamedTuple):
    key: str
    name: str
    type: str
    lat: float | None  # None while no mention of it is linked.
    lon: float | None
    box: list[float] | None
    posts: Count
    before: int = 0  # Posts in the span before, for one that is rising.


class MapPlaces(NamedTuple):
    areas: list[MapPlace]
    in_areas: Count
    points: list[MapPlace]
    recent_since: datetime | None  # What is new or rising is so from then to the end of the view.
    new: list[MapPlace]
    rising: list[MapPlace]


def places_of(selection: Selection) -> MapPlaces:
    table = selection.table
    named = (table.type != TYPES.index(OWN)) | (table.shape == int(Shape.AREA))
    rows = np.flatnonzero(selection.kept & named)
    shapes = table.shape.take(rows)
    areas, points = rows[shapes == int(Shape.AREA)], rows[shapes == int(Shape.POINT)]
    listed = (
        _top(selection, _tally(selection, areas), most=_OUTLINED),
        selection.count(areas),
        _top(selection, _tally(selection, points)),
    )
    steps = steps_of(selection)
    if steps is None:
        return MapPlaces(*listed, None, [], [])
    end = steps.end if selection.until is None else selection.until
    start = end - steps.minutes * max(1, steps.number // _RECENT_SHARE) if selection.since is None else selection.since
    timed = np.flatnonzero(selection.at_any_time & (table.type != TYPES.index(OWN)) & (table.minute > NO_TIME))
    minutes = table.minute.take(timed)
    recent = _tally(selection, timed[(minutes >= start) & (minutes < end)])
    before, ever = (
        np.bincount(table.spot.take(timed[(minutes >= first) & (minutes < start)]), minlength=len(table.spots))
        for first in (2 * start - end, NO_TIME)
    )
    now = recent.sum(axis=1)
    rising = (ever > 0) & (now >= _LEAST_RISING) & (now >= 2 * before)
    return MapPlaces(
        *listed,
        selection.moment(start),
        _top(selection, recent * (ever == 0)[:, None]),
        _top(selection, recent * rising[:, None], before),
    )


def _tally(selection: Selection, rows: Rows) -> NDArray[np.intp]:
    """By place and source. A post has one mark for each place that it names."""
    keys = selection.table.spot.take(rows) * len(Source) + selection.shade.take(rows) // COLOURS
    return np.bincount(keys, minlength=len(selection.table.spots) * len(Source)).reshape(-1, len(Source))


def _top(
    selection: Selection, counts: NDArray[Any], before: NDArray[Any] | None = None, most: int = LISTED
) -> list[MapPlace]:
    totals = counts.sum(axis=1)
    (found,) = np.nonzero(totals)
    gains = totals[found] if before is None else totals[found] - before[found]
    return [
        MapPlace(
            key_of(spot),
            retold(spot.name) if spot.type == OWN else spot.name,
            spot.type,
            spot.lat,
            spot.lon,
            list(spot.box) if spot.box else None,
            Count(*counts[number].tolist()),
            0 if before is None else int(before[number]),
        )
        for number in found[np.argsort(-gains, kind="stable")[:most]]
        if (spot := selection.table.spots[number])
    ]
