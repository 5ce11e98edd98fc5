"""A view's marks as CSV or GeoJSON: a row for each post at each of its places. No row has an author or a post's id."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.mark_blocks import NO_TIME, TYPES, Shape, Source
from annotate.formats.place_fields import CREDIT
from annotate.formats.spreadsheets import csv_lines
from annotate.privacy import mask
from annotate.queries.crisis_map.readings import posts_of
from annotate.queries.crisis_map.selection import Selection
from learning.mercator import from_grid

_BATCH = 2000
_COLUMNS = [
    *("post", "time", "text", "lat", "lon", "shape", "place", "place_type", "place_source", "box"),
    *("gold_categories", "model_categories", "relevance", "relevance_source"),
]
_SOURCES = {Source.GOLD: "gold", Source.MODEL: "model"}


def as_csv(selection: Selection) -> Iterator[bytes]:
    """An area has no `lat` and `lon`, which a map program would draw as an address."""
    return csv_lines(_COLUMNS, _rows(selection))


def as_geojson(selection: Selection) -> Iterator[bytes]:
    """An area is its bounding box, or has no geometry if that is unknown."""
    yield json_line({"type": "FeatureCollection", "attribution": CREDIT, "features": []}).removesuffix(b"]}\n")
    for number, row in enumerate(_rows(selection)):
        lat, lon, box = row.pop("lat"), row.pop("lon"), row.pop("box")
        geometry = {"type": "Point", "coordinates": [lon, lat]} if lat is not None else box and _polygon(*box)
        yield b"," * bool(number) + json_line({"type": "Feature", "geometry": geometry, "properties": row})
    yield b"]}\n"


def _polygon(west: float, south: float, east: float, north: float) -> dict[str, Any]:
    """Cut at the 180th meridian, as RFC 7946 asks."""
    spans = [(west, east)] if west <= east else [(west, 180), (-180, east)]
    rings = [[[[w, south], [e, south], [e, north], [w, north], [w, south]]] for w, e in spans]
    return {"type": "MultiPolygon", "coordinates": rings}


def _rows(selection: Selection) -> Iterator[dict[str, Any]]:
    table, names = selection.table, selection.scope.categories
    kept = np.flatnonzero(selection.kept & (table.shape != int(Shape.NAME)))
    number = last = 0
    for start in range(0, len(kept), _BATCH):
        rows = kept[start : start + _BATCH]
        texts = dict(posts_of(selection.scope).filter(pk__in=table.post[rows].tolist()).values_list("pk", "text"))
        columns = "post minute x y shape type place_source spot labels score score_source"
        for post, minute, x, y, shape, code, source, named, labels, score, scorer in zip(
            *(getattr(table, name)[rows].tolist() for name in columns.split()), strict=True
        ):
            if post not in texts:
                continue
            number, last = number + (post != last), post
            spot, said = table.spots[named], table.label_sets[labels]
            lat, lon = (None, None) if shape == Shape.AREA else (spot.lat, spot.lon) if spot else from_grid(x, y)
            yield {
                "post": number,
                "time": None if minute == NO_TIME else selection.moment(minute).isoformat(),
                "text": mask(texts[post]),
                "lat": lat,
                "lon": lon,
                "shape": Shape(shape).name.lower(),
                "place": spot and spot.name,
                "place_type": TYPES[code],
                "place_source": _SOURCES.get(source, "author"),
                "box": list(spot.box) if spot and spot.box else None,
                **{
                    f"{word}_categories": "; ".join(names.get(label, label) for label, by in said if by == each)
                    for each, word in _SOURCES.items()
                },
                "relevance": round(score, 3) if scorer in _SOURCES else None,
                "relevance_source": _SOURCES.get(scorer),
            }
