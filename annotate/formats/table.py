"""Divides CSV and TSV, as people save them, into named cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.formats.fields import Numbered, Unread, check_storable
from annotate.formats.limits import LONG_ROW, MAX_ROW
from annotate.formats.source import Source
from annotate.wording import gettext as _

HEADER_WITHIN = 50  # Lines.
_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"  # For a table of one column, whose commas are text.
_TITLE_ROWS = 2  # Below more than these, a line that is only the word "message" is a post.
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NUMERIC = re.compile(r"-?\d[\d.,:/ TZ+-]*")

PartsOf = Callable[[tuple[str, ...]], dict[str, str]]
Cells = list[tuple[int, list[str]]]  # A table's first rows, numbered.


class Header(NamedTuple):
    line: int
    names: list[str]
    delimiter: str = _NO_DELIMITER
    padded: bool = False  # A space follows each delimiter.


def find_header(source: Source, parts_of: PartsOf, needed: str, advice: StrOrPromise) -> Header:
    if header := known_header(source, parts_of, needed):
        return header
    first = source.head.strip().partition("\n")[0].strip()
    check_storable([first])
    raise Refused(
        _("The file is neither JSON nor a table with a {needed} column: it begins “{first}”. {advice}").format(
            needed=needed, first=first[:80], advice=advice
        )
    )


def known_header(source: Source, parts_of: PartsOf, needed: str) -> Header | None:
    """The header names the `needed` column, and that finds the delimiter too."""
    lines = source.first_lines()[:HEADER_WITHIN]
    found = []
    for delimiter in _DELIMITERS:
        rows = [
            (n, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))) for n, line in enumerate(lines, 1)
        ]
        if header := header_naming(rows, parts_of, needed):
            used = delimiter if len(header.names) > 1 else _NO_DELIMITER
            found.append(header._replace(delimiter=used, padded=f"{delimiter} " in lines[header.line - 1]))
    return max(found, key=lambda header: _rank(header, parts_of), default=None)


def header_naming(rows: Cells, parts_of: PartsOf, needed: str) -> Header | None:
    """A title above the header may hold such a word too."""
    candidates = []
    widest = 0
    for above, (number, cells) in enumerate(row for row in rows if "".join(row[1]).strip()):
        names = [name.strip() for name in cells]
        parts, width = parts_of(tuple(names)), sum(map(bool, names))
        # Below a row that is as wide, one such word alone is a value, such as "post" in a column of types.
        is_value = len(parts) == 1 and (width <= widest if width > 1 else above > _TITLE_ROWS or widest > 1)
        widest = max(widest, width)
        if needed in parts and not is_value:
            candidates.append(Header(number, _distinct(names)))
    return max(candidates, key=lambda header: _rank(header, parts_of), default=None)


def _rank(header: Header, parts_of: PartsOf) -> tuple[bool, int, int]:
    return len(parts_of(tuple(header.names))) > 1, -header.line, len(header.names)


def likely_header(source: Source, parts_of: PartsOf) -> Header | None:
    """Of a table whose columns have other names, or none. None for lines of prose, whose commas divide nothing."""
    found = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(source.first_lines(), delimiter=delimiter)
        rows, line = [], 1
        for cells in islice(reader, HEADER_WITHIN):
            rows += [(line, cells)] if "".join(cells).strip() else []
            line = reader.line_num + 1
        width, count = max(
            Counter(len(cells) for __, cells in rows).items(), key=lambda pair: pair[::-1], default=(0, 0)
        )
        alike = [row for row in rows if len(row[1]) == width]
        tight = sum(any(not cell.startswith(" ") for cell in cells[1:]) for __, cells in alike)
        if width > 1 and 2 * count >= len(rows) and (2 * tight >= count or parts_of(tuple(alike[0][1]))):
            padded = all(cell.startswith(" ") for cell in alike[0][1][1:])
            found.append((count, width, first_header(alike)._replace(delimiter=delimiter, padded=padded)))
    return max(found)[2] if found else None


def first_header(rows: Cells) -> Header:
    """The first row that is over half filled. One that holds a number or a date is a post, and names no columns."""
    widest = max(sum(bool(cell.strip()) for cell in cells) for __, cells in rows)
    line, cells = next(row for row in rows if 2 * sum(bool(cell.strip()) for cell in row[1]) > widest)
    if any(_NUMERIC.fullmatch(cell.strip()) for cell in cells):
        return Header(line - 1, [f"column {place}" for place in range(1, len(cells) + 1)])
    return Header(line, _distinct([cell.strip() for cell in cells]))


def _distinct(names: list[str]) -> list[str]:
    """Gives a column with no name, or with an earlier one's, a name of its own."""
    first = {name: place for place, name in reversed(list(enumerate(names)))}
    return [
        name if name and first[name] == place else f"{name} (column {place + 1})".strip()
        for place, name in enumerate(names)
    ]


def named_rows(source: Source, header: Header) -> Numbered:
    return name_cells(_cells(source, header), header)


def name_cells(rows: Iterable[tuple[int, list[str] | Refused]], header: Header) -> Numbered:
    """Passes over empty rows and repeats of the header."""
    width = len(header.names)
    named = max((place for place, name in enumerate(header.names, 1) if not name.startswith("(column ")), default=0)
    for line, cells in rows:
        if isinstance(cells, Refused):
            yield line, cells
        elif not "".join(cells).strip() or [cell.strip("\ufeff ") for cell in cells[:named]] == header.names[:named]:
            continue
        elif len(cells) < named or "".join(cells[width:]).strip():
            advice = _("Text that holds “{delimiter}” or a line break must be in double quotes.").format(
                delimiter=header.delimiter
            )
            cause = _("The header has {named} columns, and this row has {count}. {advice}").format(
                named=named, count=len(cells), advice=advice
            )
            yield line, Unread(cause, header.delimiter.join(cells))
        else:
            pairs = enumerate(zip(header.names, cells, strict=False))
            yield line, {name: cell for place, (name, cell) in pairs if cell or place < named}


def _quotes_nothing(source: Source, header: Header) -> bool:
    """Many TSV files, such as CrisisMMD's, write quotation marks as they stand, and that shows in their first rows."""
    rows = [line.rstrip("\r\n").split("\t") for line in source.first_lines()[header.line : -1] if line.strip()]
    if header.delimiter != "\t" or any(len(row) != len(header.names) for row in rows):
        return False
    marked = [cell for row in rows for cell in row if '"' in cell]
    proper = [cell for cell in marked if _QUOTED.fullmatch(cell)]
    return len(marked) > 2 * len(proper) and not any('""' in cell[1:-1] for cell in proper)


def _cells(source: Source, header: Header) -> Iterator[tuple[int, list[str] | Refused]]:
    """A stray quotation mark would swallow the rows below it, so after a bad row they are read again."""
    lines = islice(source.lines(), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while numbered := again.popleft() if again else next(lines, None):
            taken.append(numbered)
            if len(numbered[1]) > MAX_ROW:
                raise csv.Error(str(LONG_ROW))
            yield numbered[1]

    raw = _quotes_nothing(source, header)
    reader = partial(csv.reader, delimiter=header.delimiter, skipinitialspace=header.padded, strict=True)
    while True:
        try:
            for cells in reader(feed(), quoting=csv.QUOTE_NONE if raw else csv.QUOTE_MINIMAL):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error as error:
            (number, line), *swallowed = taken
            again.extendleft(reversed(swallowed))
            taken.clear()
            if len(line) > csv.field_size_limit():
                yield (
                    number,
                    Unread(
                        _("A cell is longer than {field_size_limit:,} characters.").format(
                            field_size_limit=csv.field_size_limit()
                        ),
                        line,
                    ),
                )
            elif header.delimiter in ("\t", _NO_DELIMITER):  # Such files often quote nothing.
                yield number, line.rstrip("\r\n").split(header.delimiter)
            else:
                yield (
                    number,
                    Unread(_("Its quotation marks do not pair up ({error}).").format(error=error), line.rstrip("\r\n")),
                )
