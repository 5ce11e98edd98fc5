"""A folder that Hugging Face `datasets` loads: JSON Lines of fixed columns, and a README that declares their types."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from annotate.formats.archives import MEDIA_TYPE, Files, zipped
from annotate.formats.idrisi_bilou import tagged
from annotate.formats.idrisi_jsonl import json_line, span_fields
from annotate.formats.labels import published_names
from annotate.formats.records import SILVER, Part, Record, Writer
from annotate.formats.timelines import POSTS
from annotate.kinds.base import Kind, Label
from annotate.kinds.categories.columns import NONE_APPLIES
from annotate.wording import gettext_lazy

_TYPES = {
    name: dtype
    for dtype, names in {
        "float64": "lat lon score home_lat home_lon",
        "int64": "start_offset end_offset confidence left_day returned_day cluster osm_id geonames_id",
        "bool": f"{SILVER} {NONE_APPLIES} propagated in_cohort has_cluster home_corrected has_home vulnerable evidence",
        "timestamp[us, tz=UTC]": "created_at onset left returned",
    }.items()
    for name in names.split()
}
_SPAN = ("text", "type", "start_offset", "end_offset")
_PLACE = ("name", "address", "country_code", "lat", "lon", "osm_type", "osm_id", "geonames_id")
_TIMELINE = ("id", "created_at", "text", "lat", "lon", "position", "cluster", "evidence")
_NESTED = {
    "location_mentions": _SPAN,
    "links": (*_SPAN, *_PLACE, "reason", "confidence", "propagated"),
    POSTS: _TIMELINE,
}
_TRAIN = "data/train.jsonl"
_ABOUT = """
Exported from Crisismark. Load it with `datasets.load_dataset(FOLDER)`. It has one split: a release has three.
Unless it holds authors by pseudonym alone, its posts can be traced by their ids and their wording.
"""


class Table:
    """Makes rows, and then declares the columns that any of them had."""

    def __init__(self, kind: Kind, labels: Sequence[Label]) -> None:
        self._kind, self._names = kind, published_names(labels)
        self._codes = [label["code"] for label in labels]
        tags = ["O", *(f"{place}-{code}" for code in self._codes for place in "BI")]
        self._tags = {tag: number for number, tag in enumerate(tags)}
        self._columns: dict[str, None] = {}

    def line(self, post: Record) -> bytes:
        if self._kind.by_author:
            row = dict(post.extra)
            if POSTS in row:
                row[POSTS] = [{name: each[name] for name in _TIMELINE} for each in row[POSTS]]
        else:
            time = post.posted_at and post.posted_at.isoformat()
            row = {"id": post.external_id, "event": post.event, "text": post.text, "created_at": time}
            row |= {"author": post.author or None, "lat": post.lat, "lon": post.lon}
            row[SILVER] = post.extra.get(SILVER) if type(post.extra.get(SILVER)) is bool else None
        row = {name: value for name, value in (row | self._answer(post)).items() if value is not None}
        self._columns |= dict.fromkeys(row)
        return json_line(row)

    def header(self, configs: Mapping[str, Mapping[str, str]]) -> str:
        """A README's front matter, given each configuration's file by split. JSON is YAML too."""
        features = [self._feature(name) for name in self._columns]
        listed = [
            {
                "config_name": name,
                "default": not number,
                "data_files": [{"split": split, "path": path} for split, path in files.items()],
            }
            for number, (name, files) in enumerate(configs.items())
        ]
        described = [{"config_name": name, "features": features} for name in configs]
        dumps = partial(json.dumps, ensure_ascii=False)
        return f"---\nconfigs: {dumps(listed)}\ndataset_info: {dumps(described)}\n---\n"

    def _answer(self, post: Record) -> dict[str, Any]:
        if post.parts:
            return {"links": [self._link(part) for part in post.parts]}
        if post.answer is None:
            return {}
        if not self._kind.from_cell:
            tokens, tags = tagged(post, Counter(), bio=True)
            spans = [span_fields(span, self._names) for span in post.answer["spans"]]
            return {"location_mentions": spans, "tokens": tokens, "ner_tags": [self._tags[tag] for tag in tags]}
        # `datasets` numbers a ClassLabel as it loads it. A number in the file would be imported as a grade or a score.
        codes = [unit.label for unit in self._kind.units(post.answer)]
        cells = self._kind.cells(post.answer) if self._kind.cells else {}
        return cells if NONE_APPLIES in cells else {"label": codes[0], "score": cells.get("score")}

    def _link(self, part: Part) -> dict[str, Any]:
        answer = part.answer or {}
        return {
            **span_fields(answer.get("mention", part.subject), self._names),
            **{name: (answer.get("place") or {}).get(name) for name in _PLACE},
            **{name: answer.get(name) for name in ("reason", "confidence")},
            "propagated": part.propagated,
        }

    def _feature(self, name: str) -> dict[str, Any]:
        if name in _NESTED:
            return {"name": name, "list": [self._feature(inner) for inner in _NESTED[name]]}
        classes = {"class_label": {"names": list(self._tags if name == "ner_tags" else self._codes)}}
        dtype = classes if name in ("label", "labels", "ner_tags") else _TYPES.get(name, "string")
        return {"name": name, "list" if name in ("labels", "tokens", "ner_tags") else "dtype": dtype}


def writer(kind: Kind) -> Writer:
    return Writer(
        title=gettext_lazy("Hugging Face folder"),
        about=gettext_lazy("Unpack it, and give the folder to datasets.load_dataset. For splits, make a release."),
        extension="zip",
        media_type=MEDIA_TYPE,
        write=lambda posts, labels, lost: zipped(_files(Table(kind, labels), posts)),
    )


def _files(table: Table, posts: Iterable[Record]) -> Files:
    yield _TRAIN, map(table.line, posts)
    yield "README.md", [(table.header({"default": {"train": _TRAIN}}) + _ABOUT).encode()]
