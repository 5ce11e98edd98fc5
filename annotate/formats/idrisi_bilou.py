"""IDRISI's BILOU files: a token and its tag on each line, and an empty line after each post."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import regex

from annotate.formats.records import Record, Writer
from annotate.kinds.base import Label
from annotate.kinds.mentions.spans import Span

DROPPED = "nested or overlapping span"
# CoNLL's mark for a value that is not known. O would claim that the post names no place.
_UNLABELLED = "_"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_TOKEN = regex.compile(
    rf"https?://[!-~]+|[#@]?[\w--{_UNSPACED}]+(?:(?:['’-]|(?<=\d)[.,:/](?=\d))[\w--{_UNSPACED}]+)*|\X", regex.V1
)


def write(posts: Iterable[Record], labels: Sequence[Label], lost: Counter[str]) -> Iterator[bytes]:
    for post in posts:
        if post.answer is None:
            lines = _tagged(post.text, _UNLABELLED)
        else:
            lines, at = [], 0
            # Tokens are cut at each span's edges, so no edge moves.
            for span in _outermost(post.answer["spans"], lost):
                inside = _tokens(post.text[span["start"] : span["end"]])
                places = "U" if len(inside) == 1 else f"B{'I' * (len(inside) - 2)}L"
                lines += _tagged(post.text[at : span["start"]], "O")
                lines += (f"{token} {place}-{span['type']}\n" for token, place in zip(inside, places, strict=True))
                at = span["end"]
            lines += _tagged(post.text[at:], "O")
        yield f"{''.join(lines)}\n".encode()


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


def _tagged(text: str, tag: str) -> list[str]:
    return [f"{token} {tag}\n" for token in _tokens(text)]


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for word in text.split():
        tokens += [word] if word.isascii() and word.isalnum() else _TOKEN.findall(word)
    return tokens


WRITER = Writer(
    title="IDRISI BILOU",
    about="One token a line with its tag, for training taggers. Of nested mentions it keeps the outer one.",
    extension="txt",
    media_type="text/plain; charset=utf-8",
    kinds=["mentions"],
    write=write,
    count_losses=lambda answer, lost: list(_outermost(answer["spans"], lost)),
)
