"""The shape of a mentions answer: `{"spans": [Span, ...]}`."""

from collections.abc import Collection
from typing import TypedDict

from annotate.errors import Refused
from annotate.kinds.base import Answer, quoted
from annotate.wording import gettext as _

MAX_SPANS = 1000


class Span(TypedDict):
    start: int  # In code points.
    end: int  # Exclusive.
    text: str
    type: str  # A label's code.


def validate(answer: object, text: str, codes: Collection[str]) -> Answer:
    spans = answer.get("spans") if isinstance(answer, dict) else None
    if not isinstance(spans, list):
        raise Refused(_('An answer is an object with a list of "spans".'))
    if len(spans) > MAX_SPANS:
        raise Refused(_("An answer holds at most {most:,} spans.").format(most=MAX_SPANS))
    by_offsets: dict[tuple[int, int], Span] = {}
    for span in (check_span(sent, text, codes) for sent in spans):
        if by_offsets.setdefault((span["start"], span["end"]), span) != span:
            raise Refused(_("“{text}” is marked twice, with different types.").format(text=span["text"]))
    return tidy({"spans": list(by_offsets.values())})


def check_span(span: object, text: str, codes: Collection[str]) -> Span:
    """The span, trimmed of white space, if it is a true quotation with a known type."""
    if not isinstance(span, dict) or not Span.__required_keys__ <= span.keys():
        raise Refused(_('A span is an object with "start", "end", "text" and "type".'))
    start, end = span["start"], span["end"]
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise Refused(
            _("The offsets [{start!r}, {end!r}) are impossible in a post of {count} code points.").format(
                start=start, end=end, count=len(text)
            )
        )
    words = text[start:end]
    if span["text"] != words:
        raise Refused(
            _("The post has “{words}” at [{start}, {end}), not {text!r}. Offsets are code points.").format(
                words=words, start=start, end=end, text=span["text"]
            )
        )
    if not isinstance(span["type"], str) or span["type"] not in codes:
        raise Refused(
            _("Unknown label {type!r}. This project has: {codes}.").format(type=span["type"], codes=", ".join(codes))
        )
    trimmed = words.strip()
    if not trimmed:
        raise Refused(_("The span [{start}, {end}) holds only white space.").format(start=start, end=end))
    start += words.index(trimmed)
    return Span(start=start, end=start + len(trimmed), text=trimmed, type=span["type"])


def requote(answer: Answer, text: str) -> Answer:
    return {"spans": [quoted(span, text) for span in answer["spans"]]}


def tidy(answer: Answer) -> Answer:
    """Spans in reading order, an outer one before those inside it. Of two with equal offsets the first stays."""
    first = {(span["start"], -span["end"]): span for span in reversed(answer["spans"])}
    return {"spans": [first[offsets] for offsets in sorted(first)]}
