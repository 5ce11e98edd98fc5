"""GeoJSON features whose properties are a post's fields."""

from annotate.formats.fields import Fields
from annotate.formats.readers.base import Shape, at


def _fields(feature: Fields) -> Fields:
    """The geometry outranks a position among the properties. Any other than a point gives its box."""
    properties = feature.get("properties")
    fields = {"id": feature["id"]} if "id" in feature else {}
    fields |= properties if isinstance(properties, dict) else {}
    shape = at(feature, "geometry", "coordinates")
    if isinstance(shape, list) and at(feature, "geometry", "type") == "Point":
        return fields | dict(zip(("lon", "lat"), shape, strict=False))
    return fields | {"bbox": shape} if shape else fields


SHAPE = Shape(title="GeoJSON", fits=lambda row: row.get("type") == "Feature", fields=_fields)
