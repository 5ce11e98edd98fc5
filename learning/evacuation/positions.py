"""Which of an author's coordinates can be believed."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from learning.evacuation.timeline import Entry, Point
from learning.geography import distances_km, unit_vectors
from learning.wording import gettext_noop

_ZERO = 0.001  # Degrees. Software that blurs a position blurs a missing one too.
_ANTARCTIC = -60  # Where eastern America lands when it is swapped, even in a file that has no right point.
_FAR_KM = 100
# Where latitude and longitude are alike, as in Turkey, a real place and its mirror image are about equally near.
_NEARER = 8


class Position(StrEnum):
    POINT = "point"  # The only sort that is clustered.
    NONE = "none"
    BOX = "box"
    ZERO = "zero"
    SWAPPED = "swapped"


TITLES = {
    Position.POINT: gettext_noop("A point"),
    Position.NONE: gettext_noop("No position"),
    Position.BOX: gettext_noop("Only a place's bounding box"),
    Position.ZERO: gettext_noop("At (0, 0)"),
    Position.SWAPPED: gettext_noop("Latitude and longitude look swapped"),
}


def centre_of(points: Sequence[Point]) -> Point | None:
    """One of these that is where most of them are, whatever a minority of faulty ones says."""
    usable = [(lat, lon) for lat, lon in points if max(abs(lat), abs(lon)) >= _ZERO]
    if not usable:
        return None
    vectors = unit_vectors(usable)
    return usable[np.argmax(vectors @ np.median(vectors, axis=0))]


def classify(entries: Sequence[Entry], centre: Point | None) -> list[Position]:
    """A point is swapped if it is far from the event and its mirror image is far nearer.

    With no `centre`, most of the author's own points are taken to be the right way round.
    """
    positions = [_at_face_value(entry) for entry in entries]
    located = [index for index, position in enumerate(positions) if position is Position.POINT]
    if not located:
        return positions
    points = np.array([(entries[index].lat, entries[index].lon) for index in located])
    anchor = centre or centre_of(points.tolist()) or (0, 0)
    given, mirrored = distances_km(points, anchor), distances_km(points[:, ::-1], anchor)
    for row in np.flatnonzero((given > _FAR_KM) & (given > _NEARER * mirrored) & (np.abs(points[:, 1]) <= 90)):
        positions[located[row]] = Position.SWAPPED
    return positions


def _at_face_value(entry: Entry) -> Position:
    if entry.lat is not None and entry.lon is not None:
        if abs(entry.lat) < _ZERO and abs(entry.lon) < _ZERO:
            return Position.ZERO
        if _ANTARCTIC < entry.lat <= 90 and abs(entry.lon) <= 180:
            return Position.POINT
        if abs(entry.lat) <= 180 and abs(entry.lon) <= 90:
            return Position.SWAPPED
    return Position.BOX if entry.boxed else Position.NONE
