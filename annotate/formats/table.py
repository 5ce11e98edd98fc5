"""Reads CSV and TSV as people save them."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from annotate.errors import Refused
from annotate.formats import idrisi_jsonl
from annotate.formats.fields import NO_TEXT, Numbered, check_storable, columns_of, records
from annotate.formats.limits import LONG_ROW, MAX_ROW
from annotate.formats.records import Rows
from annotate.formats.source import Source

TITLE = "CSV or TSV"
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a table of one column, whose commas are text.
_HEADER_WITHIN = 50  # Lines.


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str
    padded: bool  # A space follows each delimiter.


def recognises(source: Source) -> bool:
    """Any text may be a table, so this reader is asked last."""
    return True


def unit(source: Source) -> str:
    return "line"


def read(source: Source) -> Rows:
    header = find_header(source, columns_of, "text", NO_TEXT)
    return records(source, lambda source: named_rows(source, header), idrisi_jsonl.make_record, lambda row: row)


def find_header(
    source: Source, parts_of: Callable[[tuple[str, ...]], dict[str, str]], needed: str, advice: str
) -> Header:
    """The header names the `needed` column, and that finds the delimiter too. A title above it may hold such a word."""
    lines = list(islice(io.StringIO(source.head, newline=""), _HEADER_WITHIN))
    candidates = []
    widest = dict.fromkeys(_DELIMITERS, 0)
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            parts, width = parts_of(tuple(names)), sum(map(bool, names))
            # Below a row that is as wide, one such word alone is a value, such as "post" in a column of types.
            is_value = len(parts) == 1 and 1 < width <= widest[delimiter]
            widest[delimiter] = max(widest[delimiter], width)
            if needed in parts and not is_value:
                used = delimiter if len(names) > 1 else _NO_DELIMITER
                candidates.append(Header(number, names, used, f"{delimiter} " in line))
    if not candidates:
        first = next(line.strip() for line in lines or [""] if line.strip() or line is lines[-1])
        check_storable([first])
        raise Refused(
            f"The file is neither JSON nor a table with a {needed} column: it begins “{first[:80]}”. {advice}"
        )
    header = max(candidates, key=lambda found: (len(parts_of(tuple(found.names))) > 1, -found.line, len(found.names)))
    return header._replace(names=_distinct(header.names))


def _distinct(names: list[str]) -> list[str]:
    """Gives a column with no name, or with an earlier one's, a name of its own."""
    first = {name: place for place, name in reversed(list(enumerate(names)))}
    return [
        name if name and first[name] == place else f"{name} (column {place + 1})".strip()
        for place, name in enumerate(names)
    ]


def named_rows(source: Source, header: Header) -> Numbered:
    width = len(header.names)
    named = max(place for place, name in enumerate(header.names, 1) if not name.startswith("(column "))
    for line, cells in _cells(source, header):
        if isinstance(cells, Refused):
            yield line, cells
        elif not "".join(cells).strip() or [cell.strip("\ufeff ") for cell in cells[:named]] == header.names[:named]:
            continue
        elif len(cells) < named or "".join(cells[width:]).strip():
            advice = f"Text that holds “{header.delimiter}” or a line break must be in double quotes."
            yield line, Refused(f"The header has {named} columns, and this row has {len(cells)}. {advice}")
        else:
            pairs = enumerate(zip(header.names, cells, strict=False))
            yield line, {name: cell for place, (name, cell) in pairs if cell or place < named}


def _cells(source: Source, header: Header) -> Iterator[tuple[int, list[str] | Refused]]:
    """A stray quotation mark would swallow the rows below it, so after a bad row they are read again."""
    lines = islice(source.lines(), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while numbered := again.popleft() if again else next(lines, None):
            taken.append(numbered)
            if len(numbered[1]) > MAX_ROW:
                raise csv.Error(LONG_ROW)
            yield numbered[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=header.delimiter, skipinitialspace=header.padded, strict=True):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            (number, line), *swallowed = taken
            again.extendleft(reversed(swallowed))
            taken.clear()
            if len(line) > csv.field_size_limit():
                yield number, Refused(f"A cell is longer than {csv.field_size_limit():,} characters.")
            elif header.delimiter in ("\t", _NO_DELIMITER):  # Such files often quote nothing.
                yield number, line.rstrip("\r\n").split(header.delimiter)
            else:
                yield number, Refused(f"Its quotation marks do not pair up ({error}).")
