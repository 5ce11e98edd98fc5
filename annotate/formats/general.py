"""The `jsonl` and `csv` exports, which every kind has: a row for each post, with its answer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from annotate.formats.idrisi_jsonl import json_line, span_fields
from annotate.formats.idrisi_lmd import mention_fields
from annotate.formats.labels import published_names
from annotate.formats.records import SILVER, Record, Writer
from annotate.formats.spreadsheets import OTHER_FIELDS, csv_lines
from annotate.kinds.base import Kind, Label
from annotate.wording import gettext as _

_NO_POST = Record(external_id="", text="")


def writers(kind: Kind) -> dict[str, Writer]:
    return {
        "jsonl": Writer(
            title="JSON Lines",
            about=_("One post a line, with its answer. It can be imported again."),
            extension="jsonl",
            media_type="application/jsonl",
            write=partial(_write_jsonl, kind),
        ),
        "csv": Writer(
            title="CSV",
            about=_("One post a row, for a spreadsheet or a data frame. It can be imported again."),
            extension="csv",
            media_type="text/csv",
            write=partial(_write_csv, kind),
        ),
    }


def _write_jsonl(kind: Kind, posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    names = published_names(labels)
    return (json_line(fields_of(post, answer_fields(kind, post, names))) for post in posts)


def fields_of(post: Record, answer: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the post has a value for, then its answer's, then its other fields."""
    row = {name: value for name, value in _post(post).items() if value is not None} | dict(answer)
    return row | {name: value for name, value in post.extra.items() if name not in row}


def _write_csv(kind: Kind, posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    """Posts differ in their other fields, and the header is written first, so those share one column."""
    names = published_names(labels)

    def row(post: Record) -> dict[str, Any]:
        others = {name: value for name, value in post.extra.items() if name not in marks}
        marked = {name: post.extra.get(name) for name in marks}
        return _post(post) | answer_fields(kind, post, names) | marked | {OTHER_FIELDS: others or None}

    rest = iter(posts)
    first = list(islice(rest, 1))
    marks = [SILVER for post in first if type(post.extra.get(SILVER)) is bool]
    return csv_lines(row(_NO_POST), map(row, chain(first, rest)))


def _post(post: Record) -> dict[str, Any]:
    return {
        "id": post.external_id,
        "text": post.text,
        "created_at": post.posted_at and post.posted_at.isoformat(),
        "author": post.author or None,
        "lat": post.lat,
        "lon": post.lon,
    }


def answer_fields(kind: Kind, post: Record, names: Mapping[str, str]) -> dict[str, Any]:
    """A kind with no `cells` marks parts of the text, which are written as IDRISI writes them."""
    if kind.cells:
        return kind.cells(post.answer)
    if post.parts:
        return {"location_mentions": [mention_fields(part, names) for part in post.parts]}
    return {"location_mentions": post.answer and [span_fields(span, names) for span in post.answer["spans"]]}
