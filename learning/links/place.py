"""A place, as the plain JSON that an answer stores, and the geometry on it."""

from collections.abc import Sequence
from math import asin, cos, radians, sin, sqrt
from typing import Any, NamedTuple, TypedDict

EARTH_RADIUS_KM = 6371.0088
AREA_TYPES = frozenset({"STAT", "PROV", "CNTY", "DIST", "ISL"})
FINE_TYPES = frozenset({"NBHD", "ST", "HPOI", "NPOI"})
# Sources disagree about the types on one rung, such as state and province, far more than across rungs.
RUNGS = {"CONT": 0, "CTRY": 1, "STAT": 2, "PROV": 2, "CNTY": 3, "DIST": 3, "ISL": 3, "CITY": 4, "OTHR": 4}
RUNGS |= {"NBHD": 5, "ST": 6, "HPOI": 7, "NPOI": 7}
_APART_KM = {"CITY": 8, "OTHR": 2, "NBHD": 2, "NPOI": 1, "ST": 0.5, "HPOI": 0.2}  # Two sources' points for one place.

Point = tuple[float, float]  # Latitude, longitude.
Box = Sequence[float]  # West, south, east, north, as in GeoJSON. West is above east across the antimeridian.


class Whereabouts(NamedTuple):
    """Where an event seems to be."""

    box: list[float] | None
    centres: list[Point]  # For a search's `near`, the surest first.


class Place(TypedDict):
    id: str  # Such as "geonames:123" or "osm:relation/5".
    name: str
    address: str  # One line, from the name up to the country.
    type: str  # An IDRISI code.
    lat: float
    lon: float
    bbox: list[float] | None
    country_code: str  # Lower case, as in Nominatim; empty if there is none.
    region: str  # The ISO 3166-2 code of its first-level region, if that is known.
    parts: dict[str, str]  # Those known of its "county", "city", "street" and "poi", itself included.
    prominence: float  # From 0 to 1, near Nominatim's importance: 0.3 for a village, 0.8 for a large country.
    osm_type: str | None
    osm_id: int | None
    geonames_id: int | None
    source: str  # "geonames", "osm", "imported" (an OSM object that came with a link), "own" or "pin".


def make_place(*, id: str, name: str, type: str, lat: float, lon: float, source: str, **known: Any) -> Place:
    """A place with every field, of which `known` gives any that should not be empty."""
    place = Place(
        id=id,
        name=name,
        address=name,
        type=type,
        lat=lat,
        lon=lon,
        bbox=None,
        country_code="",
        region="",
        parts={},
        prominence=0.2,
        osm_type=None,
        osm_id=None,
        geonames_id=None,
        source=source,
    )
    place.update(known)  # type: ignore[typeddict-item]
    return place


def point_of(place: Place) -> Point:
    return place["lat"], place["lon"]


def distance_km(one: Point, other: Point) -> float:
    """Along a great circle."""
    north, east = radians(other[0] - one[0]), radians(other[1] - one[1])
    haversine = sin(north / 2) ** 2 + cos(radians(one[0])) * cos(radians(other[0])) * sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1, sqrt(haversine)))


def in_box(box: Box, point: Point) -> bool:
    west, south, east, north = box
    lat, lon = point
    return south <= lat <= north and (west <= lon <= east if west <= east else lon >= west or lon <= east)


def box_around(points: Sequence[Point]) -> list[float]:
    """The narrowest box that holds the points, which may cross the antimeridian."""
    lats, lons = [lat for lat, _ in points], sorted(lon for _, lon in points)
    _, west, east = max(((lons[at] - lons[at - 1]) % 360, lons[at], lons[at - 1]) for at in range(len(lons)))
    return [west, min(lats), east, max(lats)]


def centre_of(box: Box) -> Point:
    west, south, east, north = box
    lon = (west + east) / 2 + 180 * (west > east)
    return (south + north) / 2, lon - 360 * (lon > 180)


def contains(outer: Place, inner: Place) -> bool:
    """By code for a country or a first-level region, where both have one; otherwise by the bounding box."""
    if RUNGS[outer["type"]] > RUNGS[inner["type"]] + 1:
        return False
    if outer["type"] == "CTRY" and outer["country_code"] and inner["country_code"]:
        return outer["country_code"] == inner["country_code"] and inner["type"] != "CONT"
    if _is_region(outer) and inner["region"]:
        return outer["region"] == inner["region"]
    return outer["bbox"] is not None and in_box(outer["bbox"], point_of(inner))


def same_object(one: Place, other: Place) -> bool:
    """Whether they are one entry of OpenStreetMap, of GeoNames or of a team's own list."""
    return (
        one["id"] == other["id"]
        or (one["osm_id"] is not None and (one["osm_type"], one["osm_id"]) == (other["osm_type"], other["osm_id"]))
        or (one["geonames_id"] is not None and one["geonames_id"] == other["geonames_id"])
    )


def same_place(one: Place, other: Place, *, namesakes: bool = False) -> bool:
    """Whether two entries stand for one real place, such as a town's node and its boundary.

    Towns and smaller places need the same name too. `namesakes` says that they share one, in whatever language.
    """
    if same_object(one, other):
        return True
    if RUNGS[one["type"]] != RUNGS[other["type"]]:
        return False
    if one["type"] == "CTRY" and one["country_code"] and other["country_code"]:
        return one["country_code"] == other["country_code"]
    if _is_region(one) and _is_region(other):
        return one["region"] == other["region"]
    if not namesakes and one["name"].casefold() != other["name"].casefold():
        return False
    if any(a["bbox"] and in_box(a["bbox"], point_of(b)) for a, b in ((one, other), (other, one))):
        return True
    return distance_km(point_of(one), point_of(other)) <= min(_APART_KM.get(p["type"], 25) for p in (one, other))


def right_place(found: Place | None, gold: Place, mention_type: str = "") -> bool:
    """The measure of linking. The rule goes by the mention's type, or else the gold place's. Abstaining is wrong."""
    if found is None:
        return False
    if same_object(found, gold):
        return True
    kind = mention_type or gold["type"]
    if kind == "CTRY":
        return bool(gold["country_code"]) and found["country_code"] == gold["country_code"]
    if kind in AREA_TYPES and gold["bbox"]:
        return in_box(gold["bbox"], point_of(found))
    return distance_km(point_of(found), point_of(gold)) <= (1 if kind in FINE_TYPES else 25)


def _is_region(place: Place) -> bool:
    return place["type"] in ("STAT", "PROV") and bool(place["region"])
