"""A place as a linked mention's fields, and back: IDRISI-D's three for OpenStreetMap, and two that hold any place."""

from collections.abc import Mapping
from typing import Any

import pycountry

from annotate.errors import Refused
from annotate.formats.json_rows import parse
from annotate.formats.places.nominatim import entry_of
from annotate.formats.places.rows import check_name, read_point
from annotate.kinds.links.places import PIN, check_place
from annotate.wording import gettext as _
from learning.links.place import RUNGS, Place, make_place

CREDIT = "Places: © OpenStreetMap contributors (ODbL 1.0) and GeoNames (CC BY 4.0)"
_BRIEF = ("name", "lat", "lon", "country_code", "osm_type", "osm_id", "geonames_id")
_OSM_LICENCE = "Data © OpenStreetMap contributors, ODbL 1.0. https://osm.org/copyright"
_GEONAMES_LICENCE = "Data © GeoNames, CC BY 4.0. https://www.geonames.org"
_ADDRESS_KEYS = {"poi": "amenity", "street": "road", "city": "city", "county": "county"}


def brief(place: Place) -> dict[str, Any]:
    return {name: place.get(name) for name in _BRIEF}


def details(place: Place) -> dict[str, Any]:
    return {name: value for name, value in place.items() if name not in _BRIEF}


def osm_links(place: Place | None) -> dict[str, str | None]:
    if place is None or not place["osm_type"] or not place["osm_id"]:
        return {"osm_url": None, "nominatim_url": None}
    sort, number = place["osm_type"], place["osm_id"]
    return {
        "osm_url": f"https://www.openstreetmap.org/{sort}/{number}",
        "nominatim_url": f"https://nominatim.openstreetmap.org/ui/details.html?osmtype={sort[0].upper()}&osmid={number}",
    }


def osm_json(place: Place) -> dict[str, Any]:
    """The place in the shape of a Nominatim result. What only Nominatim knows is null, not made up."""
    west, south, east, north = place["bbox"] or [place["lon"], place["lat"]] * 2
    return {
        "place_id": None,
        "licence": _OSM_LICENCE if place["osm_id"] else _GEONAMES_LICENCE if place["source"] == "geonames" else None,
        "osm_type": place["osm_type"],
        "osm_id": place["osm_id"],
        "boundingbox": [str(side) for side in (south, north, west, east)],
        "lat": str(place["lat"]),
        "lon": str(place["lon"]),
        "display_name": place["address"],
        "place_rank": None,
        "category": None,
        "type": None,
        "importance": place["prominence"],
        "address": _address(place),
        "extratags": {},
    }


def _address(place: Place) -> dict[str, str]:
    address = {key: place["parts"][part] for part, key in _ADDRESS_KEYS.items() if part in place["parts"]}
    if place["region"]:
        if region := pycountry.subdivisions.get(code=place["region"]):
            address["state"] = region.name
        address["ISO3166-2-lvl4"] = place["region"]
    if place["country_code"]:
        if country := pycountry.countries.get(alpha_2=place["country_code"]):
            address["country"] = getattr(country, "common_name", country.name)
        address["country_code"] = place["country_code"]
    return address


def read_place(fields: Mapping[str, Any], mention_type: str) -> Place | None:
    """None if the fields name no place. Refuses one that they name and do not describe."""
    short, more, result = fields.get("place"), fields.get("place_details"), fields.get("osm_json")
    if isinstance(short, dict) and isinstance(more, dict):
        return check_place(short | more)
    if result:
        return check_place(entry_of(parse(result) if isinstance(result, str) else result).place)
    if isinstance(short, dict):
        return _from_brief(short, mention_type if mention_type in RUNGS else "OTHR")
    if short or fields.get("osm_url"):
        raise Refused(_("It has no osm_json, and no place with a name, lat and lon."))
    return None


def _from_brief(short: Mapping[str, Any], kind: str) -> Place:
    name, point = str(short.get("name") or ""), read_point(short.get("lat"), short.get("lon"))
    check_name(name)
    known = {key: short[key] for key in _BRIEF[3:] if short.get(key)}
    if "osm_id" in known:
        identifier, source = f"osm:{known.get('osm_type')}/{known['osm_id']}", "osm"
    elif "geonames_id" in known:
        identifier, source = f"geonames:{known['geonames_id']}", "geonames"
    else:
        identifier, source = "", PIN
    return check_place(make_place(id=identifier, name=name, type=kind, source=source, **point, **known))
