"""Finds the field of a row that labels its whole post, for the kinds that have a `from_cell`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from annotate.errors import Refused
from annotate.formats.records import CHOICES, Fault, Record
from annotate.kinds.base import Answer, Kind, Label
from annotate.kinds.spellings import spelling


class CellReader:
    """With no labels to go by, it leaves each cell as written under "labels", for finding a file's label set."""

    def __init__(self, kind: Kind, labels: Sequence[Label], column: str, rows: Iterable[Record | Fault] = ()) -> None:
        """`rows` gives the whole file again, for a kind that cannot read a cell without its column."""
        self._rows = rows
        self._kind, self._labels, self._column = kind, labels, column
        self._usual = tuple(kind.label_columns)

    def find(self, record: Record) -> None:
        """A named column comes first, then what the reader found, then a column that is well known."""
        if self._column or record.found != CHOICES:
            column = self._column or _first_of(self._usual, tuple(record.extra))
            record.answer = {"labels": record.extra[column]} if column in record.extra else None
            record.signed = ()

    def read(self, found: Answer, record: Record) -> Answer | None:
        if not self._labels or not self._from_cell:
            return found
        return self._from_cell(_value(found), record.extra, self._labels)

    @cached_property
    def _from_cell(self) -> Callable[..., Answer | None] | None:
        return self._kind.from_column(self._values()) if self._kind.from_column else self._kind.from_cell

    def _values(self) -> Iterator[object]:
        with suppress(Refused):  # Damage is reported where the reading itself reaches it.
            for row in self._rows:
                if isinstance(row, Record):
                    self.find(row)
                    yield from map(_value, filter(None, [row.answer, *(each.answer for each in row.signed)]))


def _value(found: Answer) -> object:
    value = found["labels"]
    return (value[0] if value else None) if isinstance(value, list) and len(value) < 2 else value


@lru_cache(maxsize=64)
def _first_of(wanted: tuple[str, ...], present: tuple[str, ...]) -> str | None:
    by_spelling = {spelling(name): name for name in reversed(present)}
    return next((by_spelling[spelling(name)] for name in wanted if spelling(name) in by_spelling), None)
