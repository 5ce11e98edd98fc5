"""Reads the named things in an OpenStreetMap extract."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import osmium

from annotate.errors import Refused
from annotate.formats.places.entries import MAX_NAME, Entry, one_line, prominence
from annotate.formats.places.geojson import locate
from annotate.formats.places.osm_tags import KEYS, MORE_KEYS, other_names, place_type, whole_number
from annotate.wording import gettext as _
from learning.links.place import Point, make_place
from learning.wording import gettext_noop

TITLE = gettext_noop("OpenStreetMap extract")
_CELL = 0.004  # Degrees. Ways of one name in the same or touching cells, some 400 m wide, are one street.


class _Way(NamedTuple):
    id: int
    tags: dict[str, str]
    points: list[Point]


def read(path: Path) -> Iterator[Entry]:
    lines: dict[tuple[str, str], list[_Way]] = defaultdict(list)
    named = osmium.filter.KeyFilter("name")
    things: Any = osmium.FileProcessor(osmium.io.File(str(path), "pbf")).with_areas(named).with_filter(named)
    try:
        for thing in things:
            tags = dict(thing.tags)
            kind = _type_of(tags)
            if not kind or len(tags["name"]) > MAX_NAME:
                continue
            if thing.is_node() and thing.location.valid():
                yield _entry("node", thing.id, tags, kind, [(thing.lat, thing.lon)])
            elif thing.is_way() and (kind == "ST" or not thing.is_closed()) and "boundary" not in tags:
                if points := _points(thing.nodes):
                    lines[tags["name"], kind].append(_Way(thing.id, tags, points))
            elif thing.is_area() and not (kind == "ST" and thing.from_way()):  # noqa: SIM102
                if points := [point for ring in thing.outer_rings() for point in _points(ring)]:
                    yield _entry("way" if thing.from_way() else "relation", thing.orig_id(), tags, kind, points)
    except RuntimeError as error:
        raise Refused(_("It cannot be read as an .osm.pbf file ({error}).").format(error=error)) from None
    for (__, kind), ways in lines.items():
        for joined in _join(ways):
            tags = {key: value for way in reversed(joined) for key, value in way.tags.items()}
            yield _entry("way", joined[0].id, tags, kind, [point for way in joined for point in way.points], line=True)


def _type_of(tags: Mapping[str, str]) -> str:
    key = next((key for key in (*KEYS, *MORE_KEYS) if key in tags), None)
    return place_type(key, tags[key], whole_number(tags.get("admin_level"))) if key else ""


def _points(nodes: Any) -> list[Point]:
    """An extract lacks the nodes that lie beyond its edge."""
    return [(node.lat, node.lon) for node in nodes if node.location.valid()]


def _join(ways: list[_Way]) -> Iterator[list[_Way]]:
    """Groups of ways that are near one another, each led by its lowest id."""
    cells = [{(int(lat // _CELL), int(lon // _CELL)) for lat, lon in way.points} for way in ways]
    in_cell = defaultdict(list)
    for at, own in enumerate(cells):
        for cell in own:
            in_cell[cell].append(at)
    seen = set()
    for first in range(len(ways)):
        if first in seen:
            continue
        seen.add(first)
        group = [first]
        for at in group:
            around = {(row + up, column + on) for row, column in cells[at] for up in (-1, 0, 1) for on in (-1, 0, 1)}
            found = {other for cell in around for other in in_cell.pop(cell, ())} - seen
            seen |= found
            group += found
        yield sorted((ways[at] for at in group), key=lambda way: way.id)


def _entry(
    osm_type: str, osm_id: int, tags: dict[str, str], kind: str, points: list[Point], line: bool = False
) -> Entry:
    street, city = tags.get("addr:street", ""), tags.get("addr:city", "")
    place = make_place(
        id=f"osm:{osm_type}/{osm_id}",
        name=tags["name"],
        address=one_line(tags["name"], street, city),
        type=kind,
        country_code=(tags.get("ISO3166-1:alpha2") or tags.get("ISO3166-1") or tags.get("addr:country", "")).lower(),
        region=tags.get("ISO3166-2", "") if kind in ("STAT", "PROV") else "",
        parts={part: name for part, name in (("street", street), ("city", city)) if name},
        # Bus stops and shops take the name of the street or landmark beside them, and must not outrank it.
        prominence=round(
            prominence(kind, whole_number(tags.get("population")))
            + 0.05 * (kind == "ST" or "amenity" in tags)
            + 0.08 * ("wikidata" in tags and kind != "CTRY"),
            3,
        ),
        osm_type=osm_type,
        osm_id=osm_id,
        source="osm",
        **locate(points, line=line),
    )
    return Entry(place, other_names(tags), tags["ref"].split(";") if kind == "ST" and "ref" in tags else ())
