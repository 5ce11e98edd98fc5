"""Excel workbooks. Each visible sheet is a table, whose cells are read as its CSV would give them."""

import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from itertools import islice
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Numbered
from annotate.formats.limits import MAX_WORKBOOK_BYTES
from annotate.formats.packing import Member, check_unpacked
from annotate.formats.readers.base import Sheet
from annotate.formats.table import HEADER_WITHIN, Header, PartsOf, first_header, header_naming, name_cells
from annotate.wording import gettext as _
from learning.wording import gettext_noop

_ROWS = 1_048_576  # Excel's own limit.
_DIGITS = 15  # Of a number that Excel keeps.


def sheets(member: Member, parts_of: PartsOf, needed: str) -> Iterator[Sheet]:
    with _opened(member) as book:
        visible = [each for each in book.worksheets if each.sheet_state == "visible"]
        for each in visible:
            cells = _Cells(each)
            first = [row for row in islice(cells, HEADER_WITHIN) if "".join(row[1]).strip()]
            if first:
                header = header_naming(first, parts_of, needed) or first_header(first)
                yield Sheet(
                    title=gettext_noop("Excel workbook"),
                    unit=gettext_noop("row"),
                    rows=partial(cells.named, header),
                    names=header.names,
                    name=each.title if len(visible) > 1 else "",
                    share_read=cells.share_read,
                )


class _Cells:
    def __init__(self, sheet: Any) -> None:
        self._sheet, self._claimed, self._reached = sheet, sheet.max_row or _ROWS, 0
        sheet.reset_dimensions()  # Some programs claim too few rows, and the rest would be lost.

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        with _refusing(), closing(self._sheet.iter_rows(values_only=True)) as rows:
            for self._reached, row in enumerate(islice(rows, _ROWS), 1):
                yield self._reached, [_written(value) for value in row]

    def named(self, header: Header) -> Numbered:
        """A sheet leaves out empty cells at the end of a row, and may have cells beyond its header."""
        for number, cells in islice(self, header.line, None):
            beyond = [f"(column {place + 1})" for place in range(len(header.names), len(cells))]
            padded = cells + [""] * (len(header.names) - len(cells))
            yield from name_cells([(number, padded)], header._replace(names=header.names + beyond))

    def share_read(self) -> float:
        return min(1, self._reached / self._claimed)


@contextmanager
def _opened(member: Member) -> Iterator[Any]:
    # Imported here, because it takes longer to load than most files take to read.
    import openpyxl

    with tempfile.TemporaryFile() as copy:  # A file inside an archive cannot seek.
        with member.open() as stream:
            shutil.copyfileobj(stream, copy)
        with _refusing(), zipfile.ZipFile(copy) as archive, warnings.catch_warnings(action="ignore"):
            if "xl/workbook.xml" not in archive.namelist():
                raise Refused(
                    _("The file is a document or an archive, but no Excel workbook. Save it as .xlsx or CSV.")
                )
            check_unpacked(sum(entry.file_size for entry in archive.infolist()), copy.seek(0, 2), MAX_WORKBOOK_BYTES)
            book = openpyxl.load_workbook(copy, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


@contextmanager
def _refusing() -> Iterator[None]:
    """openpyxl lets through whatever its parsers raise."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        raise Refused(_("The workbook is damaged ({error}). Open it and save it again.").format(error=error)) from None


def _written(value: object) -> str:
    if isinstance(value, str):
        if "_x" not in value:
            return value
        from openpyxl.utils.escape import unescape

        return unescape(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**_DIGITS:
        return str(int(value))
    # Excel keeps 15 digits of a number, and writes zeros for the rest. That must not pass for an id.
    long = isinstance(value, int | float) and 10**_DIGITS <= value < 1e300
    if long and (isinstance(value, float) or not str(value)[_DIGITS:].strip("0")):
        return f"{value:.{_DIGITS - 1}E}"
    return "" if value is None else str(value)
