"""What every reader of places gives."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import NamedTuple

from annotate.formats.records import Fault
from learning.links.place import Place

MAX_NAME = 200


class Entry(NamedTuple):
    place: Place
    names: Sequence[str] = ()  # Besides its main one.
    codes: Sequence[str] = ()  # Such as "NC".
    spellings: Sequence[str] = ()  # How posts wrote it.
    within: Sequence[str] = ()  # GeoNames codes, smallest first, such as "US.TX.201", "US.TX", "US".


Entries = Iterator[Entry | Fault]

_UNPEOPLED = {"CONT": 0.8, "CTRY": 0.7, "STAT": 0.5, "PROV": 0.5, "CNTY": 0.35, "DIST": 0.35, "ISL": 0.3}
_UNPEOPLED |= {"CITY": 0.22, "NBHD": 0.2}


def prominence(kind: str, population: float = 0) -> float:
    """Rises by 0.1 for each tenfold population, from a floor for the type."""
    return round(min(1, max(_UNPEOPLED.get(kind, 0.12), log10(max(population, 1)) / 10 + 0.1 * (kind == "CTRY"))), 3)


def one_line(*parts: str) -> str:
    return ", ".join(part for part in parts if part)
