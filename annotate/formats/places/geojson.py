"""Reads a team's own places from GeoJSON: a FeatureCollection, an array of features, or one feature a line."""

import re
from collections.abc import Iterator
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Numbered
from annotate.formats.json_rows import is_json, json_rows, parse
from annotate.formats.places.entries import Entries, Entry
from annotate.formats.places.rows import each_row, own_entry, read_point
from annotate.formats.source import Source
from annotate.wording import gettext as _
from learning.links.place import Point, box_around, centre_of, distance_km

TITLE = "GeoJSON"
_MAX_COLLECTION_BYTES = 200 * 1024**2  # A collection is parsed whole.
_USUAL_TYPES = {"LineString": "ST", "MultiLineString": "ST", "Polygon": "NBHD", "MultiPolygon": "NBHD"}


def recognises(source: Source) -> bool:
    return is_json(source)


def read(source: Source) -> Entries:
    return each_row(_features(source), _entry)


def locate(points: list[Point], *, line: bool) -> dict[str, Any]:
    """The lat, lon and bbox of a shape. A line's point is on it, since a curve may pass far from its box's centre."""
    box = box_around(points)
    centre = centre_of(box)
    lat, lon = min(points, key=lambda point: distance_km(point, centre)) if line else centre
    return {"lat": round(lat, 7), "lon": round(lon, 7), "bbox": box if len(points) > 1 else None}


def _features(source: Source) -> Numbered:
    if not re.search(r'"features"\s*:', source.head):
        return json_rows(source)
    if source.size > _MAX_COLLECTION_BYTES:
        raise Refused(
            _("It is over {most} MB. Save it with one feature a line.").format(most=_MAX_COLLECTION_BYTES // 1024**2)
        )
    with source.text() as stream:
        collection = parse(stream.read().lstrip("\ufeff"))
    if isinstance(collection, Refused):
        raise collection
    if not isinstance(collection, dict) or not isinstance(collection.get("features"), list):
        raise Refused(_("Its “features” are not a list."))
    return enumerate(collection["features"], 1)


def _entry(feature: object) -> Entry:
    if not isinstance(feature, dict) or not isinstance(geometry := feature.get("geometry"), dict):
        raise Refused(_("It is not a feature with a geometry."))
    try:
        points = list(_points(geometry))
    except RecursionError:
        raise Refused(_("Its geometry is nested too deeply.")) from None
    if not points:
        raise Refused(_("It has no coordinates."))
    kind = _USUAL_TYPES.get(str(geometry.get("type")), "HPOI")
    properties = feature.get("properties")
    return own_entry(properties if isinstance(properties, dict) else {}, kind, **locate(points, line=kind == "ST"))


def _points(shape: object) -> Iterator[Point]:
    if isinstance(shape, dict):
        yield from _points(shape.get("coordinates") or shape.get("geometries"))
    elif isinstance(shape, list) and len(shape) > 1 and not isinstance(shape[0], list | dict):
        try:
            point = read_point(shape[1], shape[0])
        except Refused as refusal:
            raise Refused(
                _("{refusal} GeoJSON has longitude first, in WGS 84 (EPSG:4326).").format(refusal=refusal)
            ) from None
        yield point["lat"], point["lon"]
    elif isinstance(shape, list):
        for part in shape:
            yield from _points(part)
