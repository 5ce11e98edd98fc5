"""Writes IDRISI-D's JSON Lines: a post on each line, with its mentions and their places. `idrisi_jsonl` reads it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotate.formats.idrisi_jsonl import json_line, post_fields, span_fields
from annotate.formats.labels import published_names
from annotate.formats.link_fields import link_fields
from annotate.formats.records import Part, Record, Writer
from annotate.kinds.base import Label
from annotate.wording import gettext_lazy


def write(posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    names = published_names(labels)
    for post in posts:
        yield json_line(post_fields(post) | {"location_mentions": [mention_fields(part, names) for part in post.parts]})


def mention_fields(part: Part, names: Mapping[str, str]) -> dict[str, Any]:
    """The mention as its annotator left it, with its link."""
    fields = span_fields(part.answer["mention"] if part.answer else part.subject, names) | link_fields(part.answer)
    return fields | {"propagated": True} if part.propagated else fields


WRITER = Writer(
    title="IDRISI-D JSONL",
    about=gettext_lazy(
        "One post a line, with each mention’s place, confidence and judgements. It can be imported again."
    ),
    extension="jsonl",
    media_type="application/jsonl",
    write=write,
)
