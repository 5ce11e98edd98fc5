"""The formats that hold every annotator's own answer. A record to be written is one answer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from annotate.formats import label_studio
from annotate.formats.idrisi_jsonl import json_line
from annotate.formats.records import Record, Writer
from annotate.kinds.base import Kind, Label
from annotate.wording import gettext as _

FORMATS = ("answers", "label-studio-answers")


def writers(kind: Kind) -> dict[str, Writer]:
    """A record has its item's id as `key`, one `signed` answer, and that answer's circumstances in `extra`."""
    tasks = label_studio.writer(kind)
    lines = Writer(
        title=_("Every annotator’s answers, as JSON Lines"),
        about=_("One answer or skip a line, with who gave it, the time taken and whether a suggestion was shown."),
        extension="jsonl",
        media_type="application/jsonl",
        write=_write_lines,
    )
    grouped = replace(
        tasks,
        title=_("Every annotator’s answers, as Label Studio JSON"),
        about=_("A task for each {noun}, with an annotation or skip from each person.").format(noun=kind.noun),
        write=lambda answers, labels, lost: tasks.write(_by_item(answers), labels, lost),
    )
    return dict(zip(FORMATS, (lines, grouped), strict=True))


def _write_lines(answers: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    for each in answers:
        (signed,) = each.signed
        post = {"id": each.external_id, "event": each.event, "text": each.text or None, "author": each.author or None}
        row: dict[str, object] = {name: value for name, value in post.items() if value is not None}
        if each.parts:
            row["mention"] = each.parts[0].subject
        given = {"annotator": signed.annotator, "skipped": signed.answer is None, "answer": signed.answer}
        yield json_line(row | given | {"seconds": signed.seconds} | each.extra)


def _by_item(answers: Iterable[Record]) -> Iterator[Record]:
    """Without answers that count for nothing, since a task could not say so."""
    for __, group in groupby((each for each in answers if each.extra["counted"]), attrgetter("key")):
        own = list(group)
        named = {"author": own[0].author} if own[0].author else {}  # A task about an author has only `extra`.
        yield replace(own[0], extra=named, signed=[each.signed[0] for each in own])
