"""Makes posts of a sheet's rows, so that a refusal costs one row."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from annotate.errors import Refused
from annotate.formats.columns import PARTS, chosen_in, column_named, columns_of
from annotate.formats.fields import NO_TEXT, Fields, Numbered, Unread, check_storable, damaged, make_post
from annotate.formats.readers import flat
from annotate.formats.readers.base import Sheet
from annotate.formats.readers.finding import shape_of
from annotate.formats.records import Fault, Rows, printable
from annotate.formats.source import Options
from annotate.formats.spreadsheets import ROUNDED, were_rounded
from annotate.formats.times import Times
from annotate.wording import gettext as _

_ROWS_SAMPLED = 50
_NAMES_LISTED = 12


class Unmapped(Refused):
    """The file has columns, and choosing among them may yet give posts."""


class SheetPosts:
    def __init__(self, sheet: Sheet, options: Options) -> None:
        self._sheet, self._shape = sheet, shape_of(sheet)
        self._options = replace(options, time_zone=self._shape.time_zone or options.time_zone)
        self._chosen = chosen_in(options)
        self.title = self._shape.title or sheet.title
        self.sample = list(self._fields(_ROWS_SAMPLED))
        self.names = list(dict.fromkeys(name for row in self.sample for name in row) or sheet.names)
        self.columns = columns_of(tuple(self.names), self._chosen)  # By part.

    @property
    def lacks_columns(self) -> bool:
        """Whether it has fields, but none is known for a part that every post needs."""
        needed = {"author", "time"} if self._options.timelines else {"text"}
        return bool(self.names and needed - self.columns.keys()) and "mentions" not in self.columns

    def check_columns(self) -> None:
        for part, wanted in self._chosen:
            if wanted and part not in self.columns and not (part == "label" and self._shape.label):
                self.columns = self.columns | {part: self._find_later(wanted, PARTS.get(part, part).lower())}
        if not (self._sheet.names and self.lacks_columns) or self._options.timelines:
            return
        check_storable(self.names)
        advice = [str(NO_TEXT)]
        if self._sheet.unit == "line":
            advice.append(_("If each line is a post, say that it is plain text (--plain-text)."))
        raise Unmapped(
            _("The file has no text column among {columns}. {advice}").format(
                columns=self._listed(), advice=" ".join(advice)
            )
        )

    def __iter__(self) -> Rows:
        def time_column() -> Iterator[object]:
            return (row.get(columns_of(tuple(row), self._chosen).get("time", "")) for row in self._fields())

        times = Times(self._options, time_column)
        label = self._shape.label or flat.read_labels
        ids = (str(row.get(self.columns.get("id", ""))).strip() for row in self.sample)
        rounded = bool(self._sheet.names) and were_rounded(ids)
        for line, row in self._rows():
            try:
                if not isinstance(row, dict):
                    raise row if isinstance(row, Refused) else Refused(_("It is not a JSON object."))
                fields = self._shape.fields(row)
                columns = columns_of(tuple(fields), self._chosen)
                record = make_post(fields, columns, times, self._options)
                if rounded and ROUNDED.fullmatch(record.external_id):
                    raise damaged(record.external_id)
                label(record, row if self._shape.label else fields, columns)
            except Refused as refusal:
                kept = row.text if isinstance(row, Unread) else None if isinstance(row, Refused) else row
                yield Fault(line, printable(str(refusal)), kept)
            else:
                record.line = line
                yield record

    def _rows(self) -> Numbered:
        return self._shape.posts(self._sheet.rows(), self._options.label_column)

    def _fields(self, limit: int | None = None) -> Iterator[Fields]:
        with suppress(Refused):  # Damage is reported where the reading itself reaches it.
            for __, row in islice(self._rows(), limit):
                with suppress(Refused):
                    fields = self._shape.fields(row) if isinstance(row, dict) else None
                    if fields is not None:
                        yield fields

    def _find_later(self, wanted: str, part: str) -> str:
        """A table names all its columns at once, but a JSON row may be the first to have a field."""
        rows = () if self._sheet.names else self._fields()
        if name := next(filter(None, (column_named(wanted, row) for row in rows)), ""):
            return name
        raise Unmapped(
            _("The file has no column “{wanted}” for the {part}. It has {columns}.").format(
                wanted=wanted, part=part, columns=self._listed()
            )
        )

    def _listed(self) -> str:
        names = [f"“{printable(name[:30])}”" for name in self.names[:_NAMES_LISTED]]
        return ", ".join(names) + ", …" * (len(self.names) > _NAMES_LISTED)
