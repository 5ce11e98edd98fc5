"""IDRISI's BILOU files and CoNLL's BIO: a token and its tag on each line, and an empty line after each post."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import regex

from annotate.formats.records import Record, Writer
from annotate.kinds.base import Label
from annotate.kinds.mentions.spans import Span
from annotate.wording import gettext_lazy

DROPPED = "nested or overlapping span"
# CoNLL's mark for a value that is not known. O would claim that the post names no place.
_UNLABELLED = "_"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_TOKEN = regex.compile(
    rf"https?://[!-~]+|[#@]?[\w--{_UNSPACED}]+(?:(?:['’-]|(?<=\d)[.,:/](?=\d))[\w--{_UNSPACED}]+)*|\X", regex.V1
)


def write(
    posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str], *, bio: bool = False
) -> Iterator[bytes]:
    for post in posts:
        tokens, tags = tagged(post, lost, bio=bio)
        lines = [f"{token} {tag}\n" for token, tag in zip(tokens, tags, strict=True)]
        yield f"{''.join(lines)}\n".encode()


def tagged(post: Record, lost: Counter[str], *, bio: bool) -> tuple[list[str], list[str]]:
    """Its tokens and their tags. Tokens are cut at each span's edges, so no edge moves."""
    tokens: list[str] = []
    tags: list[str] = []
    at = 0
    for span in _outermost(post.answer["spans"] if post.answer else [], lost):
        before, inside = _tokens(post.text[at : span["start"]]), _tokens(post.text[span["start"] : span["end"]])
        places = "B".ljust(len(inside), "I")
        if not bio:
            places = "U" if len(inside) == 1 else f"{places[:-1]}L"
        tokens += before + inside
        tags += ["O"] * len(before) + [f"{place}-{span['type']}" for place in places]
        at = span["end"]
    rest = _tokens(post.text[at:])
    return tokens + rest, tags + [_UNLABELLED if post.answer is None else "O"] * len(rest)


def _outermost(spans: Sequence[Span], lost: Counter[str]) -> Iterator[Span]:
    """Of spans that overlap, the one that starts first, and then the longest. An exact repeat is no loss."""
    distinct = {(span["start"], span["end"], span["type"]): span for span in spans}
    end = 0
    for span in sorted(distinct.values(), key=lambda span: (span["start"], -span["end"])):
        if span["start"] < end:
            lost[DROPPED] += 1
        else:
            end = span["end"]
            yield span


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for word in text.split():
        tokens += [word] if word.isascii() and word.isalnum() else _TOKEN.findall(word)
    return tokens


WRITER = Writer(
    title="IDRISI BILOU",
    about=gettext_lazy(
        "One token a line with its tag, for training taggers. Of nested mentions it keeps the outer one."
    ),
    extension="txt",
    media_type="text/plain; charset=utf-8",
    write=write,
    count_losses=lambda answer, lost: list(_outermost(answer["spans"], lost)),
)
CONLL = replace(
    WRITER,
    title="CoNLL",
    about=gettext_lazy("The same tokens with B, I and O tags, which most taggers read."),
    extension="conll",
    write=partial(write, bio=True),
)
