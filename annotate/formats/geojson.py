"""Writes a GeoJSON FeatureCollection (RFC 7946), with a feature for each linked mention, or else for each post."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from annotate.formats.general import answer_fields, fields_of
from annotate.formats.idrisi_jsonl import json_line, post_fields
from annotate.formats.idrisi_lmd import mention_fields
from annotate.formats.labels import published_names
from annotate.formats.place_fields import CREDIT
from annotate.formats.records import Part, Record, Writer
from annotate.kinds.base import Kind, Label
from annotate.kinds.links.answers import FEATURES
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

_PLACE_FIELDS = {name: f"place_{name}" for name in ("id", "name", "type", "source")}
_PLACE_FIELDS |= {name: name for name in ("address", "country_code", "region", "osm_type", "osm_id", "geonames_id")}
# A map program takes columns of these names for the feature's own position.
_RENAMED = {"lat": "post_lat", "lon": "post_lon"}


def write(posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    names = published_names(labels)
    yield json_line({"type": "FeatureCollection", "attribution": CREDIT, "features": []}).removesuffix(b"]}\n") + b"\n"
    comma = b""
    for post in posts:
        about = {_RENAMED.get(name, name): value for name, value in post_fields(post).items()}
        if post.posted_at:
            about["created_at"] = post.posted_at.isoformat()
        for part in post.parts:
            yield comma + json_line(_feature(about, part, names))
            comma = b","
    yield b"]}\n"


def _feature(about: Mapping[str, Any], part: Part, names: Mapping[str, str]) -> dict[str, Any]:
    """Its properties are flat, and the same for every mention, so that they make a table."""
    fields, answer = mention_fields(part, names), part.answer or {}
    place = answer.get("place") or {}
    properties = {
        **about,
        "mention": fields["text"],
        "mention_type": fields["type"],
        **{name: fields.get(name) for name in ("start_offset", "end_offset", "keyword", "confidence")},
        **{column: place.get(name) for name, column in _PLACE_FIELDS.items()},
        "reason": answer.get("reason"),
        "propagated": bool(fields.get("propagated")),
        "approximate": bool(fields.get("approximate")),
        **{f"useful_{name}": answer.get("features", {}).get(name) for name in FEATURES},
    }
    point = {"type": "Point", "coordinates": [place["lon"], place["lat"]]} if place else None
    return {"type": "Feature", "geometry": point, "properties": properties}


WRITER = Writer(
    title="GeoJSON",
    about=gettext_lazy("A point for each linked mention, for a map. An unlinkable one has its reason and no point."),
    extension="geojson",
    media_type="application/geo+json",
    write=write,
)


def of_posts(kind: Kind) -> Writer:
    return replace(
        WRITER,
        about=_("A feature for each post, at the point that it was sent from if it has one, to about a kilometre."),
        write=partial(_write_posts, kind),
    )


def _write_posts(kind: Kind, posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    names = published_names(labels)
    yield b'{"type":"FeatureCollection","features":[\n'
    for number, post in enumerate(posts):
        point = None if post.lat is None or post.lon is None else {"type": "Point", "coordinates": [post.lon, post.lat]}
        properties = fields_of(replace(post, lat=None, lon=None), answer_fields(kind, post, names))
        yield b"," * bool(number) + json_line({"type": "Feature", "geometry": point, "properties": properties})
    yield b"]}\n"
