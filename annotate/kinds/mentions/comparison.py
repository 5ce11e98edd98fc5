"""Finds where two mentions answers differ."""

import regex

from annotate.folding import fold
from annotate.kinds.base import Answer, Comparison, Subject, Unit
from annotate.kinds.mentions.spans import Span, tidy

_NOT_LETTERS = regex.compile(r"[\W_]+")


def name_of(span: Span) -> str:
    """Equal for `#New_York` and `new york`."""
    return _NOT_LETTERS.sub(" ", fold(span["text"])).strip()


def overlaps(one: Subject, other: Subject) -> bool:
    return bool(one["start"] < other["end"] and other["start"] < one["end"])


def units(answer: Answer) -> list[Unit]:
    return [
        Unit(f"{span['start']}:{span['end']}", name_of(span), span["type"], span["text"])
        for span in tidy(answer)["spans"]
    ]


def compare(first: Answer, second: Answer) -> Comparison:
    ours, theirs = ({(span["start"], span["end"]): span for span in tidy(side)["spans"]} for side in (first, second))
    shared = ours.keys() & theirs.keys()
    return Comparison(
        units=len(ours) + len(theirs),
        exact=2 * len(shared),
        overlapping=sum(
            any(overlaps(span, other) for other in others.values())
            for spans, others in ((ours, theirs), (theirs, ours))
            for span in spans.values()
        ),
        same=2 * sum(ours[offsets]["type"] == theirs[offsets]["type"] for offsets in shared),
    )
