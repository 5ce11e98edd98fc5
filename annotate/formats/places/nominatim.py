"""Reads a result in Nominatim's jsonv2 format, which is also IDRISI-D's `osm_json`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import check_storable
from annotate.formats.places.entries import Entry, prominence
from annotate.formats.places.osm_tags import other_names, place_type, whole_number
from annotate.formats.places.rows import check_name, read_point
from annotate.formats.positions import read_degrees
from annotate.wording import gettext as _
from learning.links.place import make_place

_PARTS = {
    "county": ("county", "state_district", "district", "province"),
    "city": ("city", "town", "village", "hamlet", "municipality"),
    "street": ("road",),
}


def entry_of(result: object, spellings: Sequence[str] = (), source: str = "imported") -> Entry:
    """Refuses a result with no OSM id, name or point. Any other field that makes no sense is left out."""
    if not isinstance(result, dict):
        raise Refused(_("The place is not a JSON object."))
    check_storable([result, list(spellings)])
    osm_type, osm_id = str(result.get("osm_type")).strip().lower(), whole_number(result.get("osm_id"))
    if osm_type not in ("node", "way", "relation") or not osm_id:
        raise Refused(_("The place has no osm_type and osm_id."))
    address, tags = _table(result, "address"), _table(result, "extratags")
    line = str(result.get("display_name") or result.get("name") or "")
    name = str(result.get("name") or _first_name(line, address))
    check_name(name)
    kind = _type_of(result, address, tags)
    parts = {part: address[key] for part, keys in _PARTS.items() for key in reversed(keys) if key in address}
    regions = sorted((key for key in address if key.startswith("ISO3166-2-lvl")), key=lambda key: key[-1] != "4")
    importance = str(result.get("importance"))
    # Nominatim's importance is mostly Wikipedia's, and next to nothing for a place without an article.
    noted = min(float(importance), 1) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", importance) else 0
    place = make_place(
        id=f"osm:{osm_type}/{osm_id}",
        name=name,
        address=line,
        type=kind,
        bbox=_box(result.get("boundingbox")),
        country_code=address.get("country_code", "").lower(),
        region=address[regions[0]] if regions else "",
        parts=parts | ({"poi": name} if kind in ("HPOI", "NPOI") else {}),
        prominence=round(max(noted, prominence(kind, whole_number(tags.get("population")))), 3),
        osm_type=osm_type,
        osm_id=osm_id,
        source=source,
        **read_point(result.get("lat"), result.get("lon")),
    )
    article = tags.get("wikipedia", "").partition(":")[2].split(",")[0].split(" (")[0]
    names = [*name.split(" / "), article, *other_names(tags | _table(result, "namedetails"))]
    return Entry(place, names, spellings=spellings)


def _table(result: Mapping[str, Any], field: str) -> dict[str, str]:
    value = result.get(field)
    return {key: text for key, text in value.items() if isinstance(text, str)} if isinstance(value, dict) else {}


def _first_name(line: str, address: Mapping[str, str]) -> str:
    first, *rest = line.split(", ")
    return f"{first} {rest[0]}" if rest and first == address.get("house_number") else first


def _type_of(result: Mapping[str, Any], address: Mapping[str, str], tags: Mapping[str, str]) -> str:
    key, value = str(result.get("category") or result.get("class")), str(result.get("type"))
    kind = place_type(key, value, whole_number(result.get("place_rank")) // 2)
    linked = place_type("place", tags.get("linked_place", ""))
    if key == "boundary" and kind not in ("CTRY", "STAT") and linked in ("CITY", "NBHD"):
        return linked
    # Level 3 groups first-level regions in most countries, so such an area must not pass for one of them.
    return "OTHR" if kind == "STAT" and "region" in address and "state" not in address else kind


def _box(sides: object) -> list[float] | None:
    if not isinstance(sides, list) or len(sides) != 4:
        return None
    south, north = (read_degrees(side, 90, "NS") for side in sides[:2])
    west, east = (read_degrees(side, 180, "EW") for side in sides[2:])
    return None if west is None or south is None or east is None or north is None else [west, south, east, north]
