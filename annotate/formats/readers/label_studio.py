"""Label Studio's exports: JSON, with a row for each task, and JSON-MIN and CSV, with one for each answer."""

from collections.abc import Iterator, Mapping
from itertools import chain, groupby, islice
from typing import Any

from more_itertools import chunked

from annotate.errors import Refused
from annotate.formats.columns import column_named
from annotate.formats.fields import Fields, Numbered, check_storable, is_missing
from annotate.formats.json_rows import parse
from annotate.formats.readers.base import Shape, at, objects
from annotate.formats.records import CHOICES, SPANS, Record, SignedAnswer
from annotate.kinds.base import Answer
from annotate.wording import gettext as _

_LONGEST_NAME = 120
_LONGEST_ANSWER = 24 * 3600  # Seconds.
_FORMS = {"labels": SPANS, "choices": CHOICES}  # By the type of a result.
# In a flat row these describe the answer. Its "created_at" is not the post's time.
_OF_ANSWER = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_LOOKED_AHEAD = 200
_MOST_ANSWERS = 200  # Of one task that are held at once.


def _fields(task: Fields) -> Fields:
    if not isinstance(task.get("data"), dict):
        raise Refused(_('A Label Studio task has a "data" object, and this has none.'))
    fields: Fields = task["data"]
    return fields


def _label(record: Record, task: Fields, columns: Mapping[str, str]) -> None:
    annotations = _objects(task.get("annotations"))
    types = {str(result.get("type")) for annotation in annotations for result in _objects(annotation.get("result"))}
    used = next((each for each in _FORMS if each in (types or [task.get("usual_type")])), None)
    if used is None:
        if annotations:
            record.notes.append(
                _(
                    "Its answers are neither labelled spans nor choices, so they were left out. "
                    "If a column holds choices, name it (--label-column NAME)."
                )
            )
        return
    record.found = _FORMS[used]
    signed = [SignedAnswer(annotator_of(each), _answer(each, used), seconds_of(each)) for each in annotations]
    if len(signed) == 1 and not signed[0].annotator:
        record.answer = signed[0].answer
        return
    record.signed = list({each.annotator: each for each in signed if each.annotator}.values())
    if len(record.signed) < len(signed):
        record.notes.append(_("An answer that names no annotator, or that its annotator replaced, was left out."))


def _objects(value: Any) -> list[Fields]:
    if value is not None and not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise Refused(_('A task\'s "annotations", and the "result" of each, are lists of objects.'))
    return value or []


def annotator_of(annotation: Fields) -> str:
    who = annotation.get("completed_by")
    if isinstance(who, dict):
        who = who.get("id", who.get("email"))
    name = "" if who is None else str(who)
    check_storable([name])
    if len(name) > _LONGEST_NAME:
        raise Refused(_("An annotator's name is longer than {most} characters.").format(most=_LONGEST_NAME))
    return name


def seconds_of(annotation: Fields) -> float:
    seconds = annotation.get("lead_time")
    return seconds if isinstance(seconds, int | float) and 0 <= seconds <= _LONGEST_ANSWER else 0


def _answer(annotation: Fields, used: str) -> Answer | None:
    if annotation.get("was_cancelled"):
        return None
    values = [result.get("value") for result in _objects(annotation.get("result")) if result.get("type") == used]
    if used == "labels":
        return {"spans": [_span(value) for value in values]}
    picked = [at(value, "choices") for value in values]
    return {"labels": [choice for each in picked for choice in (each if isinstance(each, list) else [each])]}


def _span(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    labels = value.get("labels")
    label = labels[0] if isinstance(labels, list) and len(labels) == 1 else labels
    return {"start": value.get("start"), "end": value.get("end"), "text": value.get("text"), "type": label}


def _tasks(rows: Numbered, label_column: str) -> Numbered:
    """An empty answer or a skip does not show what was asked, so it is taken to be what the others answer.

    Where a task asks several questions, the label column names the one to take.
    """
    first = list(islice(rows, _LOOKED_AHEAD))
    answers = [each for __, task in first for each in objects(at(task, "annotations"))]
    results = [result for each in answers for result in objects(each.get("result"))]
    asked = column_named(label_column, {str(result.get("from_name")) for result in results})
    types = [result.get("type") for result in results if asked in ("", result.get("from_name"))]
    usual = next((each for each in _FORMS if each in types), None) if types else "labels"
    for number, task in chain(first, rows):
        if isinstance(task, dict):
            task.setdefault("usual_type", usual)  # A pull knows it from the labelling config.
            for answer in objects(task.get("annotations")) if asked else ():
                answer["result"] = [each for each in objects(answer.get("result")) if each.get("from_name") == asked]
            if isinstance(data := task.get("data"), dict) and data.get("id") is None:
                task["data"] = data | {"id": task.get("id")} if "id" in task else data
        yield number, task


def _flat_tasks(rows: Numbered, label_column: str) -> Numbered:
    """Makes tasks of neighbouring rows."""
    first = list(islice(rows, _LOOKED_AHEAD))
    rows_seen = (row for __, row in first if isinstance(row, dict))
    controls = {name: control for row in rows_seen for name, control in _controls(row, label_column)}
    asked = column_named(label_column, controls)
    taken = {asked: controls[asked]} if asked else controls
    usual = next((each for each in _FORMS if each in taken.values()), None)
    groups = (group for __, group in groupby(chain(first, rows), lambda pair: at(pair[1], "id") or object()))
    for task in (task for group in groups for task in chunked(group, _MOST_ANSWERS)):
        numbers, alike = zip(*task, strict=True)
        if not isinstance(alike[0], dict):
            yield numbers[0], alike[0]
            continue
        data = {name: value for name, value in alike[0].items() if name not in controls and name not in _OF_ANSWER}
        answers = [_flat_answer(row, taken) for row in alike if not is_missing(row.get("annotation_id"))]
        yield numbers[0], {"data": data, "annotations": answers, "usual_type": usual}


def _controls(row: Fields, label_column: str) -> Iterator[tuple[str, str]]:
    """The fields that hold results, and their types. A single choice is a bare string, like any other field."""
    names = list(row)
    # JSON-MIN writes the data, the id, the results and then the annotator. CSV sorts its columns.
    ordered = "id" in names[1:] and "annotator" in row
    results = set(names[names.index("id") + 1 : names.index("annotator")] if ordered else [])
    asked = column_named(label_column, names) or None
    for name in names:
        value = _cell(row[name])
        if any("labels" in each and "start" in each for each in objects(value)):
            yield name, "labels"
        elif at(value, "choices") or name == asked or (name in results and isinstance(value, str)):
            yield name, "choices"


def _flat_answer(row: Fields, controls: Mapping[str, str]) -> Fields:
    results = []
    for name, control in controls.items():
        if is_missing(value := _cell(row.get(name))):
            continue
        if control == "labels":
            results += [{"type": control, "value": span} for span in (value if isinstance(value, list) else [value])]
        else:
            results.append({"type": control, "value": value if isinstance(value, dict) else {"choices": [value]}})
    seconds = parse(str(row.get("lead_time")))
    return {"completed_by": row.get("annotator") or None, "lead_time": seconds, "result": results}


def _cell(value: object) -> object:
    return parse(value) if isinstance(value, str) and value.startswith(("[{", '{"')) else value


TASKS = Shape(
    title="Label Studio JSON",
    fits=lambda row: isinstance(row.get("data"), dict) and "text" not in row,
    posts=_tasks,
    fields=_fields,
    label=_label,
)
ANSWERS = Shape(
    title="Label Studio JSON-MIN or CSV",
    fits=lambda row: "annotator" in row and "annotation_id" in row,
    posts=_flat_tasks,
    fields=_fields,
    label=_label,
)
