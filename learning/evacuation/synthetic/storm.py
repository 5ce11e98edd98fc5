"""The synthetic event."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import cos, radians, sin, tau
from random import Random
from typing import Any

from learning.evacuation.timeline import Point

_KM_PER_DEGREE = 111.2
# West, south, east and north of each zone, in kilometres from the centre.
_ZONES = {"Shore": (-7, -4, 1, -1), "Harbour": (1, -4, 7, 0), "Creek": (-5, -1, -1, 3)}


def shifted(point: Point, east_km: float, north_km: float) -> Point:
    lat, lon = point
    return lat + north_km / _KM_PER_DEGREE, (lon + east_km / _KM_PER_DEGREE / cos(radians(lat)) + 180) % 360 - 180


def somewhere(point: Point, least_km: float, most_km: float, rng: Random) -> Point:
    """In any direction, and as likely to be twice as far as half as far."""
    km, bearing = least_km * (most_km / least_km) ** rng.random(), rng.uniform(0, tau)
    return shifted(point, km * sin(bearing), km * cos(bearing))


@dataclass(frozen=True)
class Storm:
    """By default it strikes New York six days before the clocks go back."""

    onset: datetime = datetime(2012, 10, 29, 23, 30, tzinfo=UTC)
    centre: Point = (40.62, -73.95)
    zones: list[dict[str, Any]] = field(default_factory=list)  # GeoJSON features. With none, three are made up.

    def __post_init__(self) -> None:
        if not self.zones:
            self.zones.extend(self._zone(name, *edges) for name, edges in _ZONES.items())

    def _zone(self, name: str, west: float, south: float, east: float, north: float) -> dict[str, Any]:
        corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
        ring = [[round(degrees, 5) for degrees in shifted(self.centre, *corner)[::-1]] for corner in corners]
        geometry = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": f"{name} (synthetic)"}, "geometry": geometry}
