"""Writes Label Studio's JSON: an array of tasks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import Record, Writer
from annotate.formats.studio_shapes import Shapes
from annotate.kinds.base import Kind, Label
from annotate.wording import gettext as _


def writer(kind: Kind) -> Writer:
    return Writer(
        title="Label Studio JSON",
        about=_("A task for each post, with its decision as the annotation."),
        extension="json",
        media_type="application/json",
        write=partial(_write, kind),
    )


def _write(kind: Kind, posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    shapes = Shapes(kind, labels)
    yield b"[\n"
    for number, post in enumerate(posts, 1):
        yield b"," * (number > 1) + json_line(shapes.task(number, post))
    yield b"]\n"
