"""Finds the field of a row that labels its whole post, for the kinds that have a `from_cell`."""

from collections.abc import Sequence
from functools import lru_cache

from annotate.formats.records import Record
from annotate.kinds.base import Answer, Kind, Label
from annotate.kinds.spellings import spelling

CHOICES = "categories"  # The `Record.kind` of classes that a reader has found, whatever the project's kind.


class CellReader:
    """With no labels to go by, it leaves each cell as written under "labels", for finding a file's label set."""

    def __init__(self, kind: Kind, labels: Sequence[Label], column: str) -> None:
        self._kind, self._labels, self._column = kind, labels, column
        self._usual = tuple(kind.label_columns)

    def find(self, record: Record) -> None:
        """A named column comes first, then what the reader found, then a column that is well known."""
        if self._column or record.kind != CHOICES:
            column = self._column or _first_of(self._usual, tuple(record.extra))
            record.answer = {"labels": record.extra[column]} if column in record.extra else None
            record.signed = ()

    def read(self, found: Answer, record: Record) -> Answer | None:
        if not self._labels or not self._kind.from_cell:
            return found
        value = found["labels"]
        if isinstance(value, list) and len(value) < 2:
            value = value[0] if value else None
        return self._kind.from_cell(value, record.extra, self._labels)


@lru_cache(maxsize=64)
def _first_of(wanted: tuple[str, ...], present: tuple[str, ...]) -> str | None:
    by_spelling = {spelling(name): name for name in reversed(present)}
    return next((by_spelling[spelling(name)] for name in wanted if spelling(name) in by_spelling), None)
