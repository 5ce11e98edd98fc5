"""Reads Hanny et al.'s tables, which give each post's measures and a text model's verdict, but not its text."""

import hashlib
import math
from collections.abc import Mapping
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import check_storable, columns_of, records
from annotate.formats.records import Record, Rows
from annotate.formats.source import Source
from annotate.formats.table import find_header, named_rows
from annotate.formats.times import Times
from learning.relevance.situation import RADII_KM, Situation

TITLE = "Relevance measures without text"
_KM, _HOURS = "event_distance_km", "event_distance_h"
_CHANCES = ("text_p0", "text_p1", "text_p2")
_NEARBY = tuple(f"n_disaster_tweets_{radius}km" for radius in (*RADII_KM, 10_000))
_TYPES = {"event_type_0": "flood", "event_type_1": "wildfire", "event_type_2": "earthquake"}
_LARGEST = 1e9


def recognises(source: Source) -> bool:
    first = source.head.splitlines()[0]
    if first.lstrip().startswith(("{", "[")) or not all(name in first for name in (_KM, *_CHANCES)):
        return False
    return "text" not in columns_of(tuple(find_header(source, _parts, _KM, "").names))


def unit(source: Source) -> str:
    return "line"


def read(source: Source) -> Rows:
    header = find_header(source, _parts, _KM, "")
    numbered = (
        (line, {"line": line, **row} if isinstance(row, dict) else row) for line, row in named_rows(source, header)
    )
    return records(source, lambda source: numbered, _record, lambda row: row)


def given_chances(fields: Mapping[str, Any]) -> tuple[float, ...]:
    """The text model's chance of each grade. Empty for a post that came from no such table."""
    chances = [_number(fields, name, least=0) for name in _CHANCES]
    return tuple(chance / sum(chances) for chance in chances) if _KM in fields and sum(chances) > 0 else ()


def given_situation(fields: Mapping[str, Any]) -> Situation:
    return Situation(
        km=_number(fields, _KM, least=0),
        hours=_number(fields, _HOURS),
        nearby=tuple(_number(fields, name, least=0) for name in _NEARBY),
        event_type=next((name for column, name in _TYPES.items() if _number(fields, column) == 1), ""),
        centre=(_number(fields, "lat_centre"), _number(fields, "lon_centre")),
    )


def _parts(names: tuple[str, ...]) -> dict[str, str]:
    return {name: name for name in names if name in (_KM, *_CHANCES)}


def _record(row: dict[str, Any], times: Times) -> Record:
    """Rows have no id, and two posts can measure alike, so the line goes into the id."""
    check_storable([row])
    external_id = hashlib.blake2b(repr(row).encode(), digest_size=10).hexdigest()
    line = row.pop("line")
    if not (chances := given_chances(row)):
        raise Refused(f"It has no text, and its {', '.join(_CHANCES)} are not probabilities.")
    km, hours, *_ = given_situation(row)
    text = (
        f"[No text: line {line} of a table of measures. {km:.0f} km and {hours:.0f} h from the impact; "
        f"the text model gave {', '.join(f'{chance:.0%}' for chance in chances)}.]"
    )
    return Record(external_id=external_id, text=text, extra=row)


def _number(fields: Mapping[str, Any], name: str, least: float = -_LARGEST) -> float:
    try:
        number = float(str(fields.get(name)).replace(",", "."))
    except ValueError:
        return math.nan
    return number if least <= number <= _LARGEST else math.nan
