"""Where an event or a post seems to be, as weighted places."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.links.place import EARTH_RADIUS_KM, RUNGS, Place, Point, box_around, distance_km, point_of

Numbers = NDArray[np.float64]
SCALES_KM = (25, 250)
_CENTRES = 3
_CENTRE_DEGREES = 2
_CENTRE_SHARE = 0.1
_BOXED_KM = 400
_BOXED_SHARE = 0.3  # Of a name's weight. A weaker guess does not widen the box.
_MARGIN_DEGREES = 0.1


class Anchor(NamedTuple):
    name: str  # The key of the name that stands for the place.
    place: Place
    weight: float


class Area:
    def __init__(self, anchors: Sequence[Anchor] = ()) -> None:
        self._anchors = anchors
        places = [anchor.place for anchor in anchors]
        self._names = np.array([anchor.name for anchor in anchors], object)
        self._weights = np.array([anchor.weight for anchor in anchors], float)
        self._countries = np.array([place["country_code"] or None for place in places], object)
        self._regions = np.array([place["region"] or None for place in places], object)
        self._vectors = _unit_vectors(places)
        # A country's point says little about where in it things are, and a region's not much more.
        rungs = np.array([RUNGS[place["type"]] for place in places], int)
        self._pointed = [rungs > RUNGS["STAT"], rungs > RUNGS["CTRY"]]

    def support(self, places: Sequence[Place], name: str, doubt: float) -> Numbers:
        """For each place, the shares of the weight in its country, in its region, and near it at each scale.

        The name's own anchors are left out, so that a guess does not confirm itself. `doubt` is weight that is nowhere.
        """
        weights = self._weights * (self._names != name)
        countries = np.array([place["country_code"] for place in places], object)[:, None] == self._countries
        regions = np.array([place["region"] for place in places], object)[:, None] == self._regions
        km = EARTH_RADIUS_KM * np.arccos(np.clip(_unit_vectors(places) @ self._vectors.T, -1, 1))
        near = [pointed / (1 + (km / scale) ** 3) for scale, pointed in zip(SCALES_KM, self._pointed, strict=True)]
        return np.stack([links @ weights for links in (countries, regions, *near)], axis=1) / (weights.sum() + doubt)

    def settledness(self, name: str) -> float:
        """From 0, with nothing but this name to go by, towards 1."""
        weight = float(self._weights @ (self._names != name))
        return weight / (weight + 3)

    def centres(self) -> list[Point]:
        """A few points around which most of the weight lies, for a search or a map."""
        cells: dict[tuple[float, float], list[Anchor]] = defaultdict(list)
        for anchor in self._anchors:
            if anchor.place["type"] != "CONT":
                cells[anchor.place["lat"] // _CENTRE_DEGREES, anchor.place["lon"] // _CENTRE_DEGREES].append(anchor)
        weighed = sorted(((sum(a.weight for a in cell), cell) for cell in cells.values()), key=lambda pair: -pair[0])
        return [
            point_of(max(cell, key=lambda anchor: anchor.weight).place)
            for weight, cell in weighed[:_CENTRES]
            if weight >= _CENTRE_SHARE * weighed[0][0]
        ]

    def box(self) -> list[float] | None:
        """Around the likely places near the first centre, for a map. With none below a country, the country's own."""
        if not (centres := self.centres()):
            return None
        near = [anchor for anchor in self._anchors if distance_km(point_of(anchor.place), centres[0]) < _BOXED_KM]
        heaviest = max(near, key=lambda anchor: anchor.weight).place
        likely = (anchor.place for anchor in near if anchor.weight >= _BOXED_SHARE)
        points = [point_of(place) for place in likely if RUNGS[place["type"]] > RUNGS["CTRY"]]
        if len(set(points)) < 2 and heaviest["bbox"]:
            return heaviest["bbox"]
        steps = (-_MARGIN_DEGREES, _MARGIN_DEGREES)
        return box_around(
            [
                (min(max(lat + step, -90), 90), (lon + step + 180) % 360 - 180)
                for lat, lon in points or centres[:1]
                for step in steps
            ]
        )


def _unit_vectors(places: Sequence[Place]) -> Numbers:
    lat, lon = np.radians(np.array([point_of(place) for place in places], float).reshape(-1, 2)).T
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
