"""Reads degrees, points and boxes as files spell them."""

import re
import unicodedata
from typing import Any

_DEGREES = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?) ?°? ?([NSEW]?)")
_SEXAGESIMAL = re.compile(
    r"""(-?)(\d+) ?° ?([0-5]?\d(?:\.\d+)?) ?['′] ?(?:([0-5]?\d(?:\.\d+)?) ?(?:"|′′) ?)?([NSEW]?)"""
)
_DECIMALS = str.maketrans(",٫−", "..-")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")
_LONGEST_NUMBER = 100
_LONGEST = 2000  # Code points of a written shape.


def read_degrees(value: object, limit: int, hemispheres: str) -> float | None:
    written = unicodedata.normalize("NFKC", str(value)).strip().upper().translate(_DECIMALS)
    if len(written) > _LONGEST_NUMBER:
        return None
    if found := _DEGREES.fullmatch(written):
        degrees, side = float(found[1]), found[2]
    elif found := _SEXAGESIMAL.fullmatch(written):
        degrees = float(found[2]) + float(found[3]) / 60 + float(found[4] or 0) / 3600
        degrees, side = -degrees if found[1] else degrees, found[5]
    else:
        return None
    if side not in hemispheres or abs(degrees) > limit:
        return None
    return -abs(degrees) if side == hemispheres[1] else degrees


def read_lat(value: object) -> float | None:
    return read_degrees(value, 90, "NS")


def read_lon(value: object) -> float | None:
    return read_degrees(value, 180, "EW")


def read_pair(shape: object) -> list[float] | None:
    """The first two numbers of a point, which may be GeoJSON, WKT or a list. A third is its height."""
    numbers = _numbers(shape)
    return numbers[:2] if len(numbers) in (2, 3) else None


def read_box(shape: object) -> list[float] | None:
    """West, south, east and north, from those four numbers or from a polygon's corners."""
    numbers = _numbers(shape)
    if len(numbers) < 4 or len(numbers) % 2:
        return None
    lons, lats = numbers[::2], numbers[1::2]
    if max(map(abs, lons)) > 180 or max(map(abs, lats)) > 90:
        return None
    if len(numbers) == 4:
        return numbers if lats[0] <= lats[1] else None
    west, east = min(lons), max(lons)
    if east - west > 180:  # The narrower reading is the one across the 180th meridian.
        west, east = min(lon for lon in lons if lon >= 0), max(lon for lon in lons if lon < 0)
    return [west, min(lats), east, max(lats)]


def _numbers(shape: Any) -> list[float]:
    written = str(shape.get("coordinates") if isinstance(shape, dict) else shape)
    return [float(number) for number in _NUMBER.findall(written)] if len(written) <= _LONGEST else []
