"""Makes what an event stores of a shape that was drawn or read: valid, in WGS 84, and no finer than is useful."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from annotate.errors import Refused
from annotate.formats.columns import plain_name
from annotate.formats.fields import check_storable
from annotate.formats.places.entries import MAX_NAME
from annotate.formats.places.rows import columns_of
from annotate.formats.times import Times
from annotate.wording import gettext as _
from learning.geography import Doubles, unwrapped

Feature = dict[str, Any]

_TOLERANCE = 2e-5  # Degrees, or about two metres: less than a phone's error.
_DECIMALS = 6
_TIME_NAMES = ("time", "datetime", "timestamp", "date", "acqdate", "origintime", "onset")
_JOINED: dict[str, Any] = {
    "Point": shapely.multipoints,
    "LineString": shapely.multilinestrings,
    "Polygon": shapely.multipolygons,
}


class Raw(NamedTuple):
    """A shape as its file gives it."""

    where: str  # Such as "Line 3".
    geometry: object
    properties: Mapping[str, Any]
    to_degrees: Callable[[Doubles], Doubles] | None = None  # For rows of x and y in another system than WGS 84.


def checked(raw: Raw, times: Times | None) -> Feature:
    """A site if `times` is given. Otherwise a zone, which must be an area and has no time."""
    geometry = _geometry(raw)
    if times is None and shapely.get_dimensions(geometry) < 2:
        raise Refused(_("An evacuation zone is an area, and this is a point or a line."))
    properties = {"name": _name(raw.properties)}
    if times and (time := _time(raw.properties, times)):
        properties["time"] = time
    feature = json.loads(json.dumps({"type": "Feature", "properties": properties, "geometry": mapping(geometry)}))
    # The id comes from the content, so that a file which is added twice adds nothing.
    return {**feature, "id": hashlib.blake2b(json.dumps(feature).encode(), digest_size=8).hexdigest()}


def corner_count(feature: Feature) -> int:
    return int(shapely.get_num_coordinates(shape(feature["geometry"])))


def _geometry(raw: Raw) -> BaseGeometry:
    try:
        with np.errstate(invalid="ignore"):
            given = shape(raw.geometry)  # type: ignore[arg-type]
            given = shapely.transform(given, raw.to_degrees) if raw.to_degrees else given
        corners = shapely.get_coordinates(given)
    except (ShapelyError, AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        raise Refused(_("It is not a GeoJSON point, line or polygon.")) from None
    if len(outside := corners[~(abs(corners) <= [360, 90]).all(axis=1)]):
        raise Refused(
            _(
                "({x:g}, {y:g}) is not a longitude and a latitude, in that order. "
                "A file in another system than WGS 84 must name it: a shapefile does so in its .prj file."
            ).format(x=outside[0, 0], y=outside[0, 1])
        )
    parts = [_tidied(part) for part in unwrapped(given)]
    pieces = [piece for piece in shapely.get_parts(parts) if not piece.is_empty] if parts else []
    if not pieces:
        raise Refused(_("It has no coordinates, or its corners enclose nothing."))
    types = {piece.geom_type for piece in pieces}
    if len(pieces) == 1:
        return pieces[0]
    return _JOINED[types.pop()](pieces) if len(types) == 1 else shapely.geometrycollections(pieces)


def _tidied(part: shapely.Geometry) -> shapely.Geometry:
    turns = 360 * round(shapely.get_coordinates(part)[0, 0] / 360)
    simple = shapely.simplify(part, _TOLERANCE)
    rounded = shapely.transform(simple, lambda corners: (corners - [turns, 0]).round(_DECIMALS))
    # An outline that crosses itself still says what it encloses.
    return (
        rounded if shapely.is_valid(rounded) else shapely.make_valid(rounded, method="structure", keep_collapsed=False)
    )


def _name(properties: Mapping[str, Any]) -> str:
    columns = [columns_of(tuple(properties)).get("name", ""), *(name for name in properties if "zone" in name.lower())]
    names = [" ".join(str(properties[name]).split()) for name in columns if properties.get(name) is not None]
    check_storable(names)
    return next(filter(None, names), "")[:MAX_NAME]


def time_field(properties: Mapping[str, Any]) -> object:
    """What they give as a time, with the hour too where that has a field of its own."""
    given = {plain_name(name): value for name, value in properties.items() if value}
    if "date" in given and re.match(r"\s*\d\d?:\d\d", str(given.get("time"))):
        return f"{given['date']} {given['time']}"
    return next((given[name] for name in _TIME_NAMES if str(given.get(name, "")).strip()), None)


def _time(properties: Mapping[str, Any], times: Times) -> str:
    if (written := time_field(properties)) is None:
        return ""
    if (time := times.read(written)) is None or not 1900 <= time.year < 2200:
        raise Refused(_("“{written}” is not a time. Write it like 2024-12-31 18:30.").format(written=written))
    return time.isoformat()
