"""Turns a file's labels into answers for a project. What differs between kinds is in `_CHECKS`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from annotate.errors import Refused
from annotate.formats.records import Record
from annotate.kinds.base import Answer, Label
from annotate.kinds.mentions.spans import MAX_SPANS, Span, check_span

_WHOLE = re.compile(r"([0-9]{1,9})(?:\.0)?")


def checker(kind: str, labels: Sequence[Label]) -> Callable[[Record], None]:
    """A function that makes a record's labels valid for the project, and takes off with a note those that are not."""
    codes = {label[part].casefold(): label["code"] for part in ("name", "code") for label in labels}
    return partial(_check_record, kind, codes, [label["code"] for label in labels])


def _check_record(kind: str, codes: Mapping[str, str], known: Sequence[str], record: Record) -> None:
    if record.kind != kind:
        record.answer, record.signed = None, ()
        return

    def checked(answer: Answer, whose: str) -> Answer | None:
        repairs: list[str] = []
        try:
            answer = _CHECKS[kind](answer, record.text, codes, known, repairs)
        except Refused as refusal:
            # Part of an answer would pass for the whole, and teach that the rest is no place.
            record.notes.append(f"{whose} left out. {refusal}")
            return None
        record.notes += repairs
        return answer

    if record.answer is not None:
        record.answer = checked(record.answer, "Its labels were")
    signed = []
    for each in record.signed:
        if each.answer is None:
            signed.append(each)
        elif (answer := checked(each.answer, f"The answer of annotator {each.annotator} was")) is not None:
            signed.append(each._replace(answer=answer))
    record.signed = signed


def _check_mentions(
    answer: Answer, text: str, codes: Mapping[str, str], known: Sequence[str], repairs: list[str]
) -> Answer:
    """Keeps the spans' order, nesting and repeats."""
    spans = answer["spans"]
    if not isinstance(spans, list) or len(spans) > MAX_SPANS or not all(isinstance(span, dict) for span in spans):
        raise Refused(f"Mentions are a list of at most {MAX_SPANS:,} objects.")
    checked: list[Span] = []
    for span in spans:
        code = codes.get(str(span["type"]).strip().casefold(), span["type"])
        span = {"start": _offset(span["start"]), "end": _offset(span["end"]), "text": span["text"], "type": code}
        if type(span["start"]) is int and type(span["end"]) is int:
            _locate(span, text, repairs)
        checked.append(check_span(span, text, known))
    return {"spans": checked}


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
                f"“{quoted}” is not at [{start}, {end}), so it was moved to [{span['start']}, {span['end']})."
            )


_CHECKS = {"mentions": _check_mentions}
