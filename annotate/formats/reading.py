"""Finds a file's format from its content, and streams its posts."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from annotate.errors import Refused
from annotate.formats import idrisi_jsonl, label_studio, table
from annotate.formats.labels import checker
from annotate.formats.limits import MAX_LEADING_FAULTS
from annotate.formats.records import Fault, Record, Rows, printable
from annotate.formats.source import Options, Source
from annotate.kinds.base import Label


class Reader(Protocol):
    """A module that reads one format."""

    TITLE: str

    def recognises(self, source: Source) -> bool: ...
    def unit(self, source: Source) -> str: ...
    def read(self, source: Source) -> Rows: ...


# The first that recognises a file reads it.
_READERS: list[Reader] = [label_studio, idrisi_jsonl, table]


class Reading:
    """A file's rows in order, repeats included. Labels are read only if a `kind` and its `labels` are given."""

    def __init__(
        self,
        path: Path,
        kind: str = "",
        labels: Sequence[Label] = (),
        options: Options | None = None,
        *,
        posts_only: bool = False,
    ) -> None:
        self.source = Source(path, options or Options())
        if not self.source.head.strip():
            raise Refused("The file is empty.")
        self._reader = next(reader for reader in _READERS if reader.recognises(self.source))
        self._check = checker(kind, labels, posts_only=posts_only)
        self.title = self._reader.TITLE
        self.unit = self._reader.unit(self.source)  # What rows are counted in: "line" or "entry".

    def __iter__(self) -> Rows:
        """Refuses a file that gives no post."""
        first_fault, usable = None, False
        for count, row in enumerate(self._reader.read(self.source)):
            if isinstance(row, Record):
                usable = True
                self._check(row)
                if row.notes:
                    row.notes = [printable(note) for note in row.notes]
            elif first_fault is None:
                first_fault = row
            elif not usable and count >= MAX_LEADING_FAULTS:
                break
            yield row
        if not usable:
            raise Refused(
                f"No row can be used. {self.describe(first_fault)}" if first_fault else "The file holds no posts."
            )

    def describe(self, fault: Fault) -> str:
        return f"{self.unit.capitalize()} {fault.line}: {fault.cause}"


def read_posts(
    path: Path,
    kind: str = "",
    labels: Sequence[Label] = (),
    on_fault: Callable[[str], object] | None = None,
    *,
    posts_only: bool = False,
) -> Iterator[Record]:
    """Every post of a file, for commands that store nothing. A bad row is refused, unless `on_fault` takes it."""
    try:
        reading = Reading(path, kind, labels, posts_only=posts_only)
        for row in reading:
            if isinstance(row, Record):
                yield row
            elif on_fault:
                on_fault(f"{path}: {reading.describe(row)}")
            else:
                raise Refused(reading.describe(row))
    except Refused as refusal:
        raise Refused(f"{path}: {printable(str(refusal))}") from None
