"""Reads Label Studio's JSON export: tasks, each with its annotators' answers and skips."""

from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Fields, check_storable, make_post, records
from annotate.formats.json_rows import is_json, json_rows
from annotate.formats.json_rows import unit as unit
from annotate.formats.records import Record, Rows, SignedAnswer
from annotate.formats.source import Source
from annotate.formats.times import Times
from annotate.kinds.base import Answer

TITLE = "Label Studio JSON"
_LONGEST_NAME = 120
_LONGEST_ANSWER = 24 * 3600  # Seconds.


def recognises(source: Source) -> bool:
    if not is_json(source):
        return False
    first = next((row for _, row in json_rows(source) if isinstance(row, dict)), {})
    return isinstance(first.get("data"), dict) and "text" not in first


def read(source: Source) -> Rows:
    return records(source, json_rows, _make_record, lambda task: task.get("data"))


def _make_record(task: Fields, times: Times) -> Record:
    if not isinstance(task.get("data"), dict):
        raise Refused('A Label Studio task has a "data" object, and this has none.')
    record = make_post(task["data"], times, default_id=task.get("id"))
    annotations = _objects(task.get("annotations"))
    results = [result for annotation in annotations for result in _objects(annotation.get("result"))]
    if results and not any(result.get("type") == "labels" for result in results):
        record.notes.append("Its answers are not labelled spans, so they were left out.")
        return record
    record.kind = "mentions"
    signed = [SignedAnswer(_annotator(each), _answer(each), _seconds(each)) for each in annotations]
    if len(signed) == 1 and not signed[0].annotator:
        record.answer = signed[0].answer
        return record
    record.signed = list({each.annotator: each for each in signed if each.annotator}.values())
    if len(record.signed) < len(signed):
        record.notes.append("An answer that names no annotator, or that its annotator replaced, was left out.")
    return record


def _objects(value: Any) -> list[Fields]:
    if value is not None and not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise Refused('A task\'s "annotations", and the "result" of each, are lists of objects.')
    return value or []


def _annotator(annotation: Fields) -> str:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("id", who.get("email"))
    name = "" if who is None else str(who)
    check_storable([name])
    if len(name) > _LONGEST_NAME:
        raise Refused(f"An annotator's name is longer than {_LONGEST_NAME} characters.")
    return name


def _seconds(annotation: Fields) -> float:
    seconds = annotation.get("lead_time")
    return seconds if isinstance(seconds, int | float) and 0 <= seconds <= _LONGEST_ANSWER else 0


def _answer(annotation: Fields) -> Answer | None:
    if annotation.get("was_cancelled"):
        return None
    values = [result.get("value") for result in _objects(annotation.get("result")) if result.get("type") == "labels"]
    return {"spans": [_span(value) for value in values]}


def _span(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    labels = value.get("labels")
    label = labels[0] if isinstance(labels, list) and len(labels) == 1 else labels
    return {"start": value.get("start"), "end": value.get("end"), "text": value.get("text"), "type": label}
