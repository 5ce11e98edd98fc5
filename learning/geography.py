"""Distances on the globe, to points and to GeoJSON features. Web processes load this too."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry import shape

from learning.links.place import EARTH_RADIUS_KM, box_around

Feature = Mapping[str, Any]  # GeoJSON in WGS 84, so longitude comes first.
Doubles = NDArray[np.float64]

_LONGEST_EDGE = 0.5  # Degrees. An edge is straight in longitude and latitude, and one this short is so on any chart.
_CHART_WIDTH = 15  # Degrees.
_TURNS = (-360, 0, 360)


def distances_km(ones: ArrayLike, others: ArrayLike) -> Doubles:
    """Along great circles, between arrays whose last axis is (latitude, longitude). They broadcast."""
    one, other = np.radians(np.asarray(ones, dtype=float)), np.radians(np.asarray(others, dtype=float))
    halves = np.sin((other - one) / 2) ** 2
    haversine = halves[..., 0] + np.cos(one[..., 0]) * np.cos(other[..., 0]) * halves[..., 1]
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))


def unit_vectors(points: ArrayLike) -> Doubles:
    """Points as x, y and z on the unit sphere, where the 180th meridian is no edge."""
    lat, lon = np.moveaxis(np.radians(np.asarray(points, dtype=float)), -1, 0)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def middle(points: ArrayLike) -> tuple[float, float]:
    """The mean of one or more points, taken on the sphere."""
    lat, lon = _degrees(unit_vectors(points).reshape(-1, 3).mean(axis=0))
    return float(lat), float(lon)


def unwrapped(geometry: shapely.Geometry) -> list[shapely.Geometry]:
    """A geometry's points, lines and polygons. One that crosses the 180th meridian runs on past it."""
    parts: list[shapely.Geometry] = []
    for part in shapely.get_parts(geometry):
        if part.geom_type == "Polygon" and not part.is_empty:
            shell = _continuous(part.exterior)
            parts.append(shapely.Polygon(shell, [_continuous(hole, shell[0, 0]) for hole in part.interiors]))
        elif part.geom_type == "LineString" and not part.is_empty:
            parts.append(shapely.LineString(_continuous(part)))
        elif not part.is_empty:
            parts += [shapely.force_2d(part)] if part.geom_type == "Point" else unwrapped(part)
    return parts


class Nearest(NamedTuple):
    km: Doubles  # 0 inside a polygon. NaN for an unknown point, or with no features.
    feature: NDArray[np.intp]  # Its position among the features; -1 where `km` is NaN.


class Shapes:
    """Features, indexed once for any number of questions. Points are rows of (latitude, longitude), NaN if unknown."""

    def __init__(self, features: Sequence[Feature]) -> None:
        owned = [(at, part) for at, each in enumerate(features) for part in unwrapped(shape(each["geometry"]))]
        owners = np.array([number for number, _ in owned], dtype=np.intp)
        self._parts = np.array([part for _, part in owned], dtype=object)
        is_area = shapely.get_dimensions(self._parts) == 2
        self._areas, self._area_owners = self._parts[is_area], owners[is_area]
        outlines, of_area = shapely.get_rings(self._areas, return_index=True)
        lines = shapely.segmentize(np.concatenate([outlines, self._parts[~is_area]]), _LONGEST_EDGE)
        self._charts = _charts(lines, np.concatenate([self._area_owners[of_area], owners[~is_area]]))

    def __bool__(self) -> bool:
        return bool(self._charts)

    @cached_property
    def box(self) -> list[float] | None:
        """West, south, east, north. West is above east across the 180th meridian."""
        corners = shapely.get_coordinates(shapely.segmentize(shapely.envelope(self._parts), 10))
        return box_around([(lat, (lon + 180) % 360 - 180) for lon, lat in corners.tolist()]) if self else None

    def containing(self, points: ArrayLike) -> NDArray[np.intp]:
        """For each point, the first feature with a polygon that it is in or on the edge of, or -1."""
        lat, lon = _rows(points).T
        beyond = np.iinfo(np.intp).max
        found = np.full(len(lat), beyond)
        for turn in _TURNS:
            area, point = shapely.STRtree(shapely.points(lon + turn, lat)).query(self._areas, predicate="intersects")
            np.minimum.at(found, point, self._area_owners[area])
        return np.where(found == beyond, -1, found)

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        return self.containing(points) >= 0

    def nearest(self, points: ArrayLike) -> Nearest:
        rows = _rows(points)
        feature = self.containing(rows)
        km = np.where(feature >= 0, 0, np.inf)
        outside = np.flatnonzero((feature < 0) & np.isfinite(rows).all(axis=1))
        for chart in self._charts:
            # Nothing on a chart is nearer than its rim.
            open_to = outside[distances_km(rows[outside], chart.centre) - chart.reach_km < km[outside]]
            found = chart.nearest(rows[open_to])
            nearer = found.km < km[open_to]
            km[open_to[nearer]], feature[open_to[nearer]] = found.km[nearer], found.feature[nearer]
        return Nearest(np.where(feature >= 0, km, np.nan), feature)

    def distance_km(self, points: ArrayLike) -> Doubles:
        return self.nearest(points).km


class _Chart:
    """Edges that lie near each other, on an azimuthal equidistant projection about their middle."""

    def __init__(self, edges: Doubles, owners: NDArray[np.intp]) -> None:
        self.centre = middle(edges)
        self.reach_km = float(distances_km(edges, self.centre).max())
        lat, lon = self.centre
        self._axes = unit_vectors([(0, lon + 90), (lat + 90, lon), (lat, lon)])  # East, north and up.
        self._owners = owners
        flat = self._flat(edges)
        is_point = (flat[:, 0] == flat[:, 1]).all(axis=1)
        points, lines = np.asarray(shapely.points(flat[:, 0])), np.asarray(shapely.linestrings(flat))
        self._tree = shapely.STRtree(np.where(is_point, points, lines))

    def nearest(self, points: Doubles) -> Nearest:
        asked = shapely.points(self._flat(points))
        edge = self._tree.nearest(asked)
        # The chart only finds the spot. The distance to it is measured on the sphere.
        spots = shapely.get_coordinates(shapely.shortest_line(asked, self._tree.geometries[edge]))[1::2]
        angle = np.linalg.norm(spots, axis=-1, keepdims=True)
        local = np.concatenate([spots * np.sinc(angle / np.pi), np.cos(angle)], axis=-1)
        return Nearest(distances_km(points, _degrees(local @ self._axes)), self._owners[edge])

    def _flat(self, points: Doubles) -> Doubles:
        east, north, up = np.moveaxis(unit_vectors(points) @ self._axes.T, -1, 0)
        angle, bearing = np.arctan2(np.hypot(east, north), up), np.arctan2(north, east)
        return np.stack([angle * np.cos(bearing), angle * np.sin(bearing)], axis=-1)


def _charts(lines: NDArray[Any], owners: NDArray[np.intp]) -> list[_Chart]:
    corners, line = shapely.get_coordinates(lines, return_index=True)
    # A line's last corner, like a lone point, is an edge of no length.
    following = np.arange(len(line)) + (np.diff(line, append=-1) == 0)
    edges = np.stack([corners, corners[following]], axis=1)[..., ::-1]
    cells = (corners // _CHART_WIDTH) @ [1000, 1]
    return [_Chart(edges[cells == cell], owners[line[cells == cell]]) for cell in np.unique(cells)]


def _continuous(line: shapely.Geometry, near: float | None = None) -> Doubles:
    corners = shapely.get_coordinates(line)
    steps = np.diff(corners[:, 0], prepend=corners[0, 0] if near is None else near)
    # An edge goes the short way round, unless it spans the whole map, as a band or a polar cap does.
    corners[:, 0] -= np.cumsum(np.where((abs(steps) > 180) & (abs(steps) < 360), 360 * np.sign(steps), 0))
    return corners


def _degrees(vectors: Doubles) -> Doubles:
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)], axis=-1))


def _rows(points: ArrayLike) -> Doubles:
    return np.asarray(points, dtype=float).reshape(-1, 2)
