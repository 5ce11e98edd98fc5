"""Hanny et al.'s tables, which give each post's measures and a text model's verdict, but not its text."""

import hashlib
import math
from collections.abc import Mapping
from typing import Any

from annotate.errors import Refused
from annotate.formats.columns import columns_of
from annotate.formats.fields import Fields, Numbered
from annotate.formats.readers.base import Shape
from annotate.wording import gettext as _
from learning.relevance.situation import RADII_KM, Situation
from learning.wording import gettext_noop

_KM, _HOURS = "event_distance_km", "event_distance_h"
_CHANCES = ("text_p0", "text_p1", "text_p2")
_NEARBY = tuple(f"n_disaster_tweets_{radius}km" for radius in (*RADII_KM, 10_000))
_TYPES = {"event_type_0": "flood", "event_type_1": "wildfire", "event_type_2": "earthquake"}
_LARGEST = 1e9


def given_chances(fields: Mapping[str, Any]) -> tuple[float, ...]:
    """The text model's chance of each grade. Empty for a post that came from no such table."""
    chances = [_number(fields, name, least=0) for name in _CHANCES] if _KM in fields else []
    return tuple(chance / sum(chances) for chance in chances) if sum(chances) > 0 else ()


def given_situation(fields: Mapping[str, Any]) -> Situation:
    return Situation(
        km=_number(fields, _KM, least=0),
        hours=_number(fields, _HOURS),
        nearby=tuple(_number(fields, name, least=0) for name in _NEARBY),
        event_type=next((name for column, name in _TYPES.items() if _number(fields, column) == 1), ""),
        centre=(_number(fields, "lat_centre"), _number(fields, "lon_centre")),
    )


def _identified(rows: Numbered, label_column: str) -> Numbered:
    """Rows have no id, and two posts can measure alike, so the line goes into it."""
    for line, row in rows:
        digest = hashlib.blake2b(ascii((line, row)).encode(), digest_size=10).hexdigest()
        yield line, {"id": digest, **row} if isinstance(row, dict) else row


def _fields(row: Fields) -> Fields:
    if not (chances := given_chances(row)):
        raise Refused(_("It has no text, and its {chances} are not probabilities.").format(chances=", ".join(_CHANCES)))
    km, hours, *__ = given_situation(row)
    verdict = ", ".join(f"{chance:.1%}" for chance in chances)
    return {**row, "text": f"[No text. {km:.1f} km and {hours:.1f} h from the impact; a text model gave {verdict}.]"}


def _number(fields: Mapping[str, Any], name: str, least: float = -_LARGEST) -> float:
    try:
        number = float(str(fields.get(name)).replace(",", "."))
    except ValueError:
        return math.nan
    return number if least <= number <= _LARGEST else math.nan


SHAPE = Shape(
    title=gettext_noop("Relevance measures without text"),
    fits=lambda row: row.keys() >= {_KM, *_CHANCES} and "text" not in columns_of(tuple(row)),
    posts=_identified,
    fields=_fields,
)
