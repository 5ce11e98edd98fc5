"""Writes IDRISI's JSON Lines, in one shape for every language."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import orjson

from annotate.formats.labels import published_names
from annotate.formats.records import Record, Writer
from annotate.formats.times import twitter_time
from annotate.kinds.base import Label
from annotate.wording import gettext_lazy

_LINE_ENDS = [(end.encode(), json.dumps(end)[1:-1].encode()) for end in "\x85\u2028\u2029"]


def write(posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    names = published_names(labels)
    for post in posts:
        row = post_fields(post)
        if post.answer is not None:
            row["location_mentions"] = [span_fields(span, names) for span in post.answer["spans"]]
        yield json_line(row)


def post_fields(post: Record) -> dict[str, Any]:
    row: dict[str, Any] = {"tweet_id": post.external_id}
    if post.author:
        row["user_id"] = post.author
    row["text"] = post.text
    if post.posted_at:
        row["created_at"] = twitter_time(post.posted_at)
    if post.lat is not None:
        row["lat"] = post.lat
    if post.lon is not None:
        row["lon"] = post.lon
    return row | {name: value for name, value in post.extra.items() if name not in row and name != "location_mentions"}


def span_fields(span: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "text": span["text"],
        "type": names.get(span["type"], span["type"]),
        "start_offset": span["start"],
        "end_offset": span["end"],
    }


def json_line(row: dict[str, Any]) -> bytes:
    try:
        line = orjson.dumps(row)
    except orjson.JSONEncodeError:  # It stops at 64 bits, and a file's other fields may hold longer numbers.
        line = json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()
    # JSON allows these line ends raw, but a reader that uses `str.splitlines` would cut the row at them.
    for end, escaped in _LINE_ENDS:
        line = line.replace(end, escaped)
    return line + b"\n"


WRITER = Writer(
    title="IDRISI JSONL",
    about=gettext_lazy("One post a line, with every mention, its type and its offsets."),
    extension="jsonl",
    media_type="application/jsonl",
    write=write,
)
