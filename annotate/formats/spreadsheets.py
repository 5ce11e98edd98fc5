"""Writes CSV that a spreadsheet shows as text, and reads it back unchanged."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

# A spreadsheet runs a cell that starts with one of these, even after spaces.
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
GUARDED = "apostrophes_added"  # The last column. It names the row's cells that were given one, to be kept as text.
OTHER_FIELDS = "other_fields"  # A JSON object of the fields that have no column.
ROUNDED = re.compile(r"\d{15}0{1,5}")  # A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
_LONG = re.compile(r"\d{16,20}")
_TELLING_ZEROS = 12


def were_rounded(cells: Iterable[str]) -> bool:
    """One true id can end in zeros, but not all of a column's. Times in nanoseconds do, from an earlier digit."""
    long = set(filter(_LONG.fullmatch, cells))
    zeros = sum(len(each) - 15 for each in long)
    return zeros >= _TELLING_ZEROS and all(map(ROUNDED.fullmatch, long)) and any(each[13:15] != "00" for each in long)


def as_text(cell: str) -> str:
    return f"'{cell}" if cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA) else cell


def csv_lines(names: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Without its byte order mark, Excel would garble every script but Latin."""
    names = list(names)
    writer = csv.writer(_Echo())
    yield writer.writerow([*map(as_text, names), GUARDED]).encode("utf-8-sig")
    for row in rows:
        cells = [_cell(row.get(name)) for name in names]
        safe = [as_text(cell) if isinstance(cell, str) else cell for cell in cells]
        guarded = [name for name, cell, written in zip(names, cells, safe, strict=True) if cell is not written]
        yield writer.writerow([*safe, " ".join(guarded)]).encode()


def unguarded(row: dict[str, Any]) -> dict[str, Any]:
    """A row of `csv_lines` as it was. Any other row is left alone."""
    if GUARDED not in row:
        return row
    guarded = str(row[GUARDED]).split()
    plain = {name: cell.removeprefix("'") if name in guarded else cell for name, cell in row.items() if name != GUARDED}
    try:
        others = orjson.loads(plain.get(OTHER_FIELDS) or "{}")
    except orjson.JSONDecodeError:  # Someone has edited it, and it is kept as a field.
        return plain
    if isinstance(others, dict):
        plain.pop(OTHER_FIELDS, None)
        plain |= {name: value for name, value in others.items() if name not in plain}
    return plain


def _cell(value: object) -> object:
    if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
        return ", ".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value


class _Echo:
    def write(self, line: str) -> str:
        return line
