"""Turns a file's labels into answers for a project: from a cell, as spans, or as a link for each mention."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.formats.entity_tags import UNTYPED, EntityTags
from annotate.formats.fields import check_storable, is_missing
from annotate.formats.label_cells import CellReader
from annotate.formats.link_fields import read_link
from annotate.formats.records import PREDICTED, SILVER, SPANS, Fault, Part, Record
from annotate.kinds.base import Answer, Kind, Label
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.kinds.mentions.spans import MAX_SPANS, check_span
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

_LEFT_OUT = gettext_lazy("Its labels were left out.")
_WHOLE = re.compile(r"([0-9]{1,9})(?:\.0)?")


def published_names(labels: Sequence[Label]) -> dict[str, str]:
    """By code, for files. IDRISI's types keep IDRISI's names, whatever a project calls them on screen."""
    idrisi = {label["code"]: label["name"] for label in IDRISI_TYPES}
    return {label["code"]: idrisi.get(label["code"], label["name"]) for label in labels}


def checker(
    kind: Kind | None,
    labels: Sequence[Label],
    *,
    posts_only: bool = False,
    label_column: str = "",
    rows: Iterable[Record | Fault] = (),
) -> Callable[[Record], None]:
    """A function that makes a record's labels valid for the project, and takes off with a note those that are not."""
    if not kind or (posts_only and not kind.fed_by):
        return _unlabel
    if kind.from_cell:
        return partial(_check_cells, CellReader(kind, labels, label_column, rows))
    if label_column:
        raise Refused(_("This kind of project takes no labels from a column. Import the file without naming one."))
    codes = {name.casefold(): code for code, name in published_names(labels).items()}
    codes |= {label[part].casefold(): label["code"] for part in ("name", "code") for label in labels}
    known = [label["code"] for label in labels]
    tags = EntityTags(codes, known)
    if kind.fed_by:
        return partial(_divide_into_mentions, tags, known, posts_only)
    return partial(_check_record, tags, known)


def drop_model_labels(record: Record) -> None:
    """Imported labels become gold, so those that an export or `predict` marked as a model's are taken off."""
    silver = str(record.extra.get(SILVER)).lower()
    if silver in ("true", "false"):
        del record.extra[SILVER]
    predicted = not is_missing(record.extra.pop(PREDICTED, None))
    labelled = record.answer is not None or record.signed or any(part.answer for part in record.parts)
    if not (silver == "true" or (predicted and labelled)):
        return
    _unlabel(record)
    record.parts = [part._replace(answer=None) for part in record.parts]
    record.notes.append(
        _(
            "A model predicted its labels, so they were left out. If people checked them, remove the field {field}."
        ).format(field=PREDICTED)
        if predicted
        else _("Its labels are silver, which a model made, so they were left out.")
    )


def _unlabel(record: Record) -> None:
    record.answer, record.signed = None, ()


def _check_cells(reader: CellReader, record: Record) -> None:
    reader.find(record)
    _check_answers(record, lambda answer, repairs: reader.read(answer, record))


def _check_record(tags: EntityTags, known: Sequence[str], record: Record) -> None:
    if record.found != SPANS:
        _unlabel(record)
    _check_answers(record, lambda answer, repairs: _check_spans(answer, record.text, tags, known, repairs))


def _check_answers(record: Record, check: Callable[[Answer, list[str]], Answer | None]) -> None:
    def checked(given: Answer, left_out: StrOrPromise) -> Answer | None:
        repairs: list[str] = []
        try:
            answer = check(given, repairs)
        except Refused as refusal:
            # Part of an answer would pass for the whole, and teach that the rest does not apply.
            record.notes.append(f"{left_out} {refusal}")
            return None
        record.notes += repairs
        return answer

    if record.answer is not None:
        record.answer = checked(record.answer, _LEFT_OUT)
    signed = []
    for each in record.signed:
        if each.answer is None:
            signed.append(each)
        elif (
            answer := checked(
                each.answer, _("The answer of annotator {annotator} was left out.").format(annotator=each.annotator)
            )
        ) is not None:
            signed.append(each._replace(answer=answer))
    record.signed = signed


def _check_spans(answer: Answer, text: str, tags: EntityTags, known: Sequence[str], repairs: list[str]) -> Answer:
    """Keeps the spans' order, nesting and repeats."""
    places = [span for span in _spans(answer) if not tags.is_no_place(span["type"], repairs)]
    return {"spans": [check_span(_repaired(span, text, tags, repairs), text, known) for span in places]}


def _divide_into_mentions(tags: EntityTags, known: Sequence[str], posts_only: bool, record: Record) -> None:
    """Each mention stands or falls alone, since each is an item."""
    spans: list[dict[str, Any]] = []
    try:
        if record.answer is not None:
            spans = _spans(record.answer)
        elif marked := [span for each in record.signed if each.answer for span in _spans(each.answer)]:
            spans = list({repr((span["start"], span["end"])): span for span in marked}.values())
    except Refused as refusal:
        record.notes.append(_("Its mentions were left out. {refusal}").format(refusal=refusal))
    record.answer, record.signed = None, ()
    places = [span for span in spans if not tags.is_no_place(span["type"], record.notes)]
    parts = (_mention(span, record, tags, known, posts_only) for span in places)
    record.parts = [part for part in parts if part]


def _mention(
    given: dict[str, Any], record: Record, tags: EntityTags, known: Sequence[str], posts_only: bool
) -> Part | None:
    notes = record.notes
    if given["start"] is None and given["end"] is None and isinstance(given["text"], str):
        first = max(0, record.text.find(given["text"]))
        given = given | {"start": first, "end": first + len(given["text"])}
    span = _repaired(given, record.text, tags, notes)
    if span["type"] not in known and UNTYPED in known:
        notes.append(
            _("“{text}” has the unknown type {type!r}, so it was given {untyped}.").format(
                text=span["text"], type=span["type"], untyped=UNTYPED
            )
        )
        span["type"] = UNTYPED
    _follow_mask(span, record.text, notes)
    try:
        mention = check_span(span, record.text, known)
    except Refused as refusal:
        notes.append(_("The mention “{text}” was left out. {refusal}").format(text=span["text"], refusal=refusal))
        return _unplaced(span, known)
    try:
        answer = None if posts_only else read_link(given.get("fields", {}), mention, notes)
    except Refused as refusal:
        notes.append(
            _("The link of “{text}” was left out, so it is to be labelled. {refusal}").format(
                text=mention["text"], refusal=refusal
            )
        )
        answer = None
    return Part(dict(mention), answer, propagated=bool(answer and answer["published"].get("propagated")))


def _follow_mask(span: dict[str, Any], text: str, repairs: list[str]) -> None:
    """A handle that was masked after it was marked leaves its mention quoting what is no longer there."""
    start, end, quoted = span["start"], span["end"], span["text"]
    if type(start) is int and type(end) is int and isinstance(quoted, str) and len(quoted) == len(text[start:end]):
        found = text[start:end]
        if found != quoted and all(now in (was, "0") for was, now in zip(quoted, found, strict=True)):
            span["text"] = found
            repairs.append(
                _("“{quoted}” is masked in the post, so the mention is now “{found}”.").format(
                    quoted=quoted, found=found
                )
            )


def _unplaced(span: dict[str, Any], known: Sequence[str]) -> Part | None:
    """`predict` can still link such a mention by its name, and so keep its place in the list."""
    try:
        check_storable([span])
    except Refused:
        return None
    whole = isinstance(span["text"], str) and type(span["start"]) is int and type(span["end"]) is int
    return Part(span, placed=False) if whole and span["type"] in known else None


def _spans(answer: Answer) -> list[dict[str, Any]]:
    spans = answer["spans"]
    if not isinstance(spans, list) or len(spans) > MAX_SPANS or not all(isinstance(span, dict) for span in spans):
        raise Refused(_("Mentions are a list of at most {most:,} objects.").format(most=MAX_SPANS))
    return spans


def _repaired(given: Mapping[str, Any], text: str, tags: EntityTags, repairs: list[str]) -> dict[str, Any]:
    code = tags.code(given["type"], repairs)
    span = {"start": _offset(given["start"]), "end": _offset(given["end"]), "text": given["text"], "type": code}
    if type(span["start"]) is int and type(span["end"]) is int:
        _locate(span, text, repairs)
    return span


def _offset(value: object) -> object:
    """Data frames and spreadsheets write 12 as 12.0 or "12"."""
    whole = isinstance(value, float | str) and _WHOLE.fullmatch(str(value))
    return int(whole[1]) if whole else value


def _locate(span: dict[str, Any], text: str, repairs: list[str]) -> None:
    """Moves a span whose offsets miss its quotation to the nearest place where the quotation stands."""
    start, end, quoted = span["start"], span["end"], span["text"]
    if quoted is None:
        span["text"] = text[start:end]
    elif quoted and isinstance(quoted, str) and (quoted != text[start:end] or end - start != len(quoted)):
        near = min(max(start, 0), len(text))
        places = {text.rfind(quoted, 0, near + len(quoted)), text.find(quoted, near)} - {-1}
        if places:
            span["start"] = min(sorted(places), key=lambda place: abs(place - near))
            span["end"] = span["start"] + len(quoted)
            repairs.append(
                _("“{quoted}” is not at [{start}, {end}), so it was moved to [{new_start}, {new_end}).").format(
                    quoted=quoted, start=start, end=end, new_start=span["start"], new_end=span["end"]
                )
            )
