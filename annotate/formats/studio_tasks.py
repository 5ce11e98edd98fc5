"""Reads the tasks that a script or Label Studio sends. Unlike a file's, one that is partly wrong is refused."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any, NamedTuple

from annotate.errors import Refused
from annotate.formats.columns import columns_of
from annotate.formats.fields import Fields, check_storable, make_post
from annotate.formats.readers.base import objects
from annotate.formats.readers.label_studio import annotator_of, seconds_of
from annotate.formats.records import Record, SignedAnswer, printable
from annotate.formats.source import Options
from annotate.formats.studio_dialect import Dialect
from annotate.formats.times import Times
from annotate.kinds.base import Answer
from annotate.wording import gettext as _

MAX_VERSION = 200  # Characters.
MAX_ENTRIES = 100  # Annotations of a task, or predictions.


class Predicted(NamedTuple):
    answer: Answer
    score: float | None
    model_version: str


class SentTask(NamedTuple):
    record: Record
    predictions: Sequence[Predicted]


class PostMaker:
    """Makes posts of tasks' `data`. It is given them all, since one date alone may not show its order."""

    def __init__(self, rows: Sequence[Fields], text_field: str, time_zone: str) -> None:
        self._field, self._options = text_field, Options(time_zone=time_zone)
        self._times = Times(self._options, lambda: (row.get(self._columns(row).get("time", "")) for row in rows))

    def post(self, data: Fields) -> Record:
        if self._field not in data:
            raise Refused(
                _("Its data has no “{field}”, which the labelling config names as the text.").format(field=self._field)
            )
        return make_post(data, self._columns(data), self._times, self._options)

    def _columns(self, data: Fields) -> Mapping[str, str]:
        return columns_of(tuple(data), (("text", self._field),))


def read_tasks(sent: object, dialect: Dialect, time_zone: str) -> list[SentTask]:
    """A task is `{"data", "annotations", "predictions"}`, or only its data."""
    tasks = [sent] if isinstance(sent, dict) else sent
    if not isinstance(tasks, list) or not tasks or len(objects(tasks)) < len(tasks):
        raise Refused(_("Send a list of one or more tasks, each an object."))
    tasks = [task if isinstance(task.get("data"), dict) else {"data": task} for task in tasks]
    maker, read = PostMaker([task["data"] for task in tasks], dialect.config.field, time_zone), []
    for number, task in enumerate(tasks, 1):
        try:
            record = maker.post(task["data"])
            record.line = number
            _label(record, _entries(task, "annotations"), dialect)
            given = [read_prediction(each, dialect, record.text) for each in _entries(task, "predictions")]
        except Refused as refusal:
            raise Refused(
                _("Task {number}: {refusal} Nothing was imported.").format(
                    number=number, refusal=printable(str(refusal))
                )
            ) from None
        read.append(SentTask(record, given))
    return read


def read_prediction(sent: Fields, dialect: Dialect, text: str) -> Predicted:
    score, version = sent.get("score"), sent.get("model_version") or ""
    if score is not None and (type(score) not in (int, float) or not isfinite(score)):
        raise Refused(_('A prediction\'s "score" is a number.'))
    if not isinstance(version, str) or len(version) > MAX_VERSION:
        raise Refused(
            _('A prediction\'s "model_version" is a string of at most {most} characters.').format(most=MAX_VERSION)
        )
    check_storable([version])
    return Predicted(dialect.answer(sent.get("result"), text), None if score is None else float(score), version)


def read_annotation(sent: Fields, dialect: Dialect, text: str) -> SignedAnswer:
    answer = None if sent.get("was_cancelled") else dialect.answer(sent.get("result"), text)
    return SignedAnswer(annotator_of(sent), answer, seconds_of(sent))


def _entries(task: Fields, name: str) -> list[dict[str, Any]]:
    given = task.get(name) or []
    if not isinstance(given, list) or len(given) > MAX_ENTRIES or len(objects(given)) < len(given):
        raise Refused(_('Its "{name}" are a list of at most {most} objects.').format(name=name, most=MAX_ENTRIES))
    return given


def _label(record: Record, annotations: Sequence[Fields], dialect: Dialect) -> None:
    """As in a file, an annotation by nobody is the decision."""
    signed = [read_annotation(each, dialect, record.text) for each in annotations]
    if len({each.annotator for each in signed}) < len(signed):
        raise Refused(_('Two of its annotations have the same "completed_by", and a person has one answer to a task.'))
    record.signed = [each for each in signed if each.annotator]
    record.answer = next((each.answer for each in signed if not each.annotator), None)
