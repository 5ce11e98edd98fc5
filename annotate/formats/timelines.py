"""Authors in files: the onset that a file may carry, and the exports of a kind whose items are authors.

A record to be written is one author. `extra` has their fields, and in an identified export their "posts" too.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any

from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import Record, Writer
from annotate.formats.source import Options
from annotate.formats.spreadsheets import csv_lines
from annotate.formats.times import Times
from annotate.kinds.base import Label
from annotate.wording import gettext_lazy

POSTS = "posts"
_ONSETS = ("onset", "Onset", "ONSET")


def onset_in(post: Record, time_zone: str) -> datetime | None:
    written = next((post.extra[name] for name in _ONSETS if name in post.extra), None)
    return _time(str(written), time_zone) if written else None


@lru_cache(maxsize=8)
def _time(written: str, time_zone: str) -> datetime | None:
    return Times(Options(time_zone=time_zone), list).read(written)


def _write_jsonl(authors: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    return (json_line(author.extra) for author in authors)


def _write_csv(authors: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    rows = (_own(author) | post for author in authors for post in author.extra.get(POSTS, [{}]))
    first = next(rows, None)
    yield from csv_lines(first, chain([first], rows)) if first else csv_lines(["pseudonym", "label"], [])


def _write_geojson(authors: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    yield b'{"type": "FeatureCollection", "features": [\n'
    for number, feature in enumerate(chain.from_iterable(map(_features, authors))):
        yield b"," * bool(number) + json_line(feature)
    yield b"]}\n"


def _features(author: Record) -> Iterator[dict[str, Any]]:
    own = _own(author)
    yield _feature(own.get("home_lat"), own.get("home_lon"), {"feature": "author", **own})
    for post in author.extra.get(POSTS, []):
        about = {name: value for name, value in post.items() if name not in ("lat", "lon")}
        whose = {name: own[name] for name in ("pseudonym", "author")}
        yield _feature(post["lat"], post["lon"], {"feature": "post", **whose, **about})


def _feature(lat: float | None, lon: float | None, properties: dict[str, Any]) -> dict[str, Any]:
    point = None if lat is None or lon is None else {"type": "Point", "coordinates": [lon, lat]}
    return {"type": "Feature", "geometry": point, "properties": properties}


def _own(author: Record) -> dict[str, Any]:
    return {name: value for name, value in author.extra.items() if name != POSTS}


WRITERS = {
    "csv": Writer(
        title="CSV",
        about=gettext_lazy(
            "One author a row. With what identifies people, one post a row, which can be imported again."
        ),
        extension="csv",
        media_type="text/csv",
        write=_write_csv,
    ),
    "jsonl": Writer(
        title="JSON Lines",
        about=gettext_lazy("One author a line. With what identifies people, each line holds their posts too."),
        extension="jsonl",
        media_type="application/jsonl",
        write=_write_jsonl,
    ),
    "geojson": Writer(
        title="GeoJSON",
        about=gettext_lazy(
            "A feature for each author, with no geometry. With what identifies people, homes and posts are points."
        ),
        extension="geojson",
        media_type="application/geo+json",
        write=_write_geojson,
    ),
}
