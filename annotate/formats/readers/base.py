"""What readers provide, and their tools for walking JSON that may hold anything."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotate.formats.fields import Fields, Numbered
from annotate.formats.records import Record


@dataclass(frozen=True, kw_only=True)
class Shape:
    """One program's way of writing a post as a row."""

    title: str  # Empty where the sheet's own says all.
    fits: Callable[[Fields], bool]
    # (the sheet's rows, the label column) -> a row for each post, where a row holds several or a post takes several.
    posts: Callable[[Numbered, str], Numbered] = lambda rows, label_column: rows
    # Such a row -> its fields, under names that `columns` knows. Raises `Refused` for one that is no post.
    fields: Callable[[Fields], Fields] = lambda row: row
    # (record, its row, its columns by part): gives the record the row's labels, unchecked.
    label: Callable[[Record, Fields, Mapping[str, str]], None] | None = None
    time_zone: str = ""  # Of times that name none, where the program always writes the same.


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A run of like rows: a file, or one sheet of a workbook."""

    title: str
    unit: str  # What rows are counted in.
    rows: Callable[[], Numbered]  # From the start, each time.
    shapes: Sequence[Shape] = ()  # That its rows may have. The first that fits is taken.
    names: Sequence[str] = ()  # Of a table's columns.
    name: str = ""  # Within its file.
    share_read: Callable[[], float] | None = None  # Where the position in the file does not tell.


def at(value: Any, *keys: str) -> Any:
    """What lies under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def named(row: Fields, without: Iterable[str] = (), **parts: Any) -> Fields:
    """The row's other fields as they came, with those parts of a post that have a value."""
    found = {name: value for name, value in parts.items() if value is not None and value != []}
    return {"text": None} | {name: value for name, value in row.items() if name not in without} | found


def unescaped(text: str) -> str:
    """Twitter and Reddit escape these three and no others, so "&copy" in a post is what its author typed."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
