"""What a file would give a project, and the rows that an import rejected."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext_lazy, gettext_noop

from annotate.errors import Refused
from annotate.formats.fields import UNSTORABLE
from annotate.formats.limits import MAX_LEADING_FAULTS
from annotate.formats.reading import Reading
from annotate.formats.records import Record, printable
from annotate.formats.source import UNDECODABLE, Options
from annotate.formats.spreadsheets import csv_lines
from annotate.kinds.evacuation.concealing import concealed, likely_handles, own_names
from annotate.models import Event, Import, Project
from annotate.retelling import retold

_PREVIEW_ROWS = 200
_ROWS_SAMPLED = 3
_PREVIEW_BYTES = 4_000_000
_LONGEST_CELL = 32_000  # A spreadsheet holds 32,767.
_MOST_COLUMNS = 200
_AS_WRITTEN = "row_as_written"
_LONG_NUMBER = re.compile(r"\d{16,}")
_NO_MENTIONS = gettext_lazy(
    "The file marks no mentions, so there is nothing to link. "
    "Import it into a mentions project, and choose that project as this one's feed in Settings; or import a "
    "file with “location_mentions”, such as IDRISI's."
)


class Problem(NamedTuple):
    """An `ImportProblem` that is not stored yet."""

    file: str
    line: int
    cause: str
    rejected: bool = False
    row: dict[str, str] | None = None


@dataclass
class Preview:
    """The first rows of a file, as they would be imported."""

    reading: Reading
    posts: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # The first.
    rejected: int = 0
    whole: bool = False  # The file has no more rows.
    refusal: Refused | None = None  # Why it cannot be imported as it is.


def reading_of(upload: Import, path: Path) -> Reading:
    project = upload.project
    events = Event.objects.filter(name=upload.event_name) if upload.event_name else project.events.all()
    event = upload.event or events.first()
    options = Options(
        encoding=upload.encoding,
        date_order=upload.date_order,
        time_zone=event.time_zone if event else "UTC",
        label_column=upload.label_column,
        columns=upload.columns,
        plain_text=upload.plain_text,
        settings=project.options,
    )
    return Reading(path, project.kind_name, project.labels, options, posts_only=upload.posts_only)


def preview(upload: Import, path: Path) -> Preview:
    seen = Preview(reading := reading_of(upload, path))
    try:
        for row in reading:
            if seen.posts and (len(seen.posts) + seen.rejected >= _PREVIEW_ROWS or reading.position > _PREVIEW_BYTES):
                break
            if isinstance(row, Record):
                seen.posts.append(row)
                seen.problems += [Problem(reading.file, row.line, note) for note in row.notes]
            else:
                seen.rejected += 1
                if seen.rejected <= _PREVIEW_ROWS:
                    seen.problems.append(Problem(reading.file, row.line, row.cause, rejected=True))
        else:
            seen.whole = True
        if upload.project.kind.fed_by:
            _check_mentions(upload, path, seen)
    except Refused as refusal:
        seen.refusal = refusal
    else:
        seen.problems += passed_over(reading)
    return seen


def previewed_text(project: Project, post: Record) -> str:
    if project.kind.by_author:
        # The file's other authors are not known yet, so any word that could be a handle goes.
        return concealed([post.text], own_names(post.author, post.extra) | likely_handles([post.text]))[0]
    return project.shown(post.text)


def sampled_columns(project: Project, seen: Preview) -> list[tuple[str, list[str]]]:
    """Each column's first values. A timeline's would show who was where."""
    layout = seen.reading.layout
    rows = [as_cells(row) or {} for row in layout.sample[:_ROWS_SAMPLED]] if layout else []
    names = () if project.kind.by_author else dict.fromkeys(name for row in rows for name in row)
    return [(name, [project.shown(row.get(name, "")[:300]) for row in rows]) for name in names]


def _check_mentions(upload: Import, path: Path, seen: Preview) -> None:
    rows = islice(reading_of(upload, path), MAX_LEADING_FAULTS)
    if not any(part.placed for row in rows if isinstance(row, Record) for part in row.parts):
        unit = retold(seen.reading.unit).capitalize()
        notes = [f"{unit} {each.line}: {each.cause}" for each in seen.problems if not each.rejected]
        raise Refused(" ".join([str(_NO_MENTIONS), *notes[:1]]))


def passed_over(reading: Reading) -> list[Problem]:
    return [
        Problem(file, 0, printable(gettext_noop("It was passed over. {cause}").format(cause=cause)))
        for file, cause in reading.passed_over
    ]


def as_cells(row: object) -> dict[str, str] | None:
    """A rejected row as any database can hold it, whatever it was rejected for."""
    if row is None:
        return None
    fields = row if isinstance(row, dict) else {_AS_WRITTEN: row}
    return {_cell(name): _cell(value) for name, value in islice(fields.items(), _MOST_COLUMNS)}


def _cell(value: object) -> str:
    try:
        text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        text = "(nested too deeply to write)"
    text = f"{text[:_LONGEST_CELL]}…" if len(text) > _LONGEST_CELL else text
    return UNSTORABLE.sub(lambda odd: "\ufffd" if odd[0] == UNDECODABLE else ascii(odd[0])[1:-1], text)


def rejected_rows(upload: Import) -> Iterator[bytes]:
    """CSV with each row's own columns, so that it can be corrected and imported."""
    problems = upload.problems.filter(rejected=True).order_by("pk")
    rows = problems.exclude(row=None).values_list("row", flat=True)
    names: dict[str, None] = {}
    for row in rows.iterator(200):
        names |= dict.fromkeys(row if row and len(names) < _MOST_COLUMNS else ())
    where = ["rejected_file", "rejected_line", "rejected_because"]
    lines = (
        # A spreadsheet would round a long id, and readers know this apostrophe.
        {name: f"'{cell}" if _LONG_NUMBER.fullmatch(cell) else cell for name, cell in (each.row or {}).items()}
        | dict(zip(where, (each.file or upload.name, each.line, each.cause), strict=True))
        for each in problems.iterator(200)
    )
    return csv_lines(dict.fromkeys([*where, *names]), lines)
