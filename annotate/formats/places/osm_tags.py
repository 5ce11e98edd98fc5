"""What OpenStreetMap's tags say about a place, whether they come from an extract or from Nominatim."""

import re
from collections.abc import Mapping

_PLACES = {"continent": "CONT", "country": "CTRY", "state": "STAT", "province": "PROV", "region": "OTHR"}
_PLACES |= {"county": "CNTY", "district": "DIST", "sea": "NPOI", "ocean": "NPOI", "square": "HPOI", "house": "HPOI"}
_PLACES |= dict.fromkeys(["city", "town", "village", "hamlet", "municipality"], "CITY")
_PLACES |= dict.fromkeys(["suburb", "quarter", "neighbourhood", "borough", "city_block"], "NBHD")
_PLACES |= dict.fromkeys(["island", "islet", "archipelago"], "ISL")
_LEVELS = {2: "CTRY", 3: "STAT", 4: "STAT", 5: "DIST", 6: "CNTY", 7: "CITY", 8: "CITY"}
_ROADSIDE = {"bus_stop", "platform", "services", "rest_area", "elevator", "motorway_junction"}
_NAME_TAG = re.compile(r"(alt|old|short|official|loc|int|nat|reg)_name(:\w+)?|name:[a-z]{2,3}([-_]\w+)?")

# The tags that make something a place, the most telling first.
KEYS = ("place", "boundary", "amenity", "highway", "waterway", "natural", "water", "aeroway", "railway", "tourism")
MORE_KEYS = ("leisure", "historic", "healthcare", "emergency", "shop", "office", "man_made", "landuse", "building")


def place_type(key: str, value: str, admin_level: int = 0) -> str:
    if key == "place":
        return _PLACES.get(value, "OTHR")
    if key == "boundary" and value == "administrative":
        return _LEVELS.get(admin_level, "NBHD")
    if key == "boundary":
        return {"census": "CITY", "national_park": "NPOI", "protected_area": "NPOI"}.get(value, "OTHR")
    if key == "highway" and value not in _ROADSIDE:
        return "ST"
    if key in ("waterway", "natural", "water"):
        return "NPOI"
    return "NBHD" if (key, value) == ("landuse", "residential") else "HPOI"


def other_names(tags: Mapping[str, str]) -> list[str]:
    return [name for key, value in tags.items() if _NAME_TAG.fullmatch(key) for name in str(value).split(";")]


def whole_number(value: object) -> int:
    """0 for a tag that is missing or is not a plain number."""
    whole = re.fullmatch(r"([0-9]{1,15})(?:\.0)?", str(value).strip())  # Data frames write 12 as 12.0.
    return int(whole[1]) if whole else 0
