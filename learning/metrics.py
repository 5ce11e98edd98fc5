"""Scores for mentions. Pure Python, so that a web process can import it.

Scores are counts that add up, and ratios come last. Nothing to score is `None`, not 0.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

Answer = Mapping[str, Any]
Span = Mapping[str, Any]

# The first four errors are those of Suwaileh's thesis, table 3.3.
OUTCOMES = ("right", "missed", "spurious", "too_long", "too_short", "shifted", "wrong_type")

_NOT_WORD = re.compile(r"\W+")


@dataclass(frozen=True)
class Matches:
    """How many things were predicted, how many were expected, and how many were both."""

    matched: int = 0
    predicted: int = 0
    expected: int = 0

    @classmethod
    def between(cls, predicted: Iterable[Hashable], expected: Iterable[Hashable]) -> "Matches":
        """Compare two multisets."""
        ours, theirs = Counter(predicted), Counter(expected)
        return cls((ours & theirs).total(), ours.total(), theirs.total())

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(
            self.matched + other.matched,
            self.predicted + other.predicted,
            self.expected + other.expected,
        )

    @property
    def f1(self) -> float | None:
        total = self.predicted + self.expected
        return 2 * self.matched / total if total else None


def post_f1(predicted: Answer, expected: Answer) -> float:
    """IDRISI's type-less F1 over one post's mention strings; 1 when neither side has any."""
    f1 = Matches.between(_names(predicted), _names(expected)).f1
    return 1.0 if f1 is None else f1


def mean_post_f1(pairs: Iterable[tuple[Answer, Answer]]) -> float | None:
    """Average `post_f1` over (predicted, expected) pairs."""
    scores = [post_f1(predicted, expected) for predicted, expected in pairs]
    return fmean(scores) if scores else None


def span_matches(predicted: Answer, expected: Answer, *, typed: bool) -> Matches:
    """Count distinct spans with equal offsets and, if `typed`, equal types."""
    fields = ("start", "end", "type") if typed else ("start", "end")
    ours, theirs = (
        {tuple(span[field] for field in fields) for span in answer["spans"]} for answer in (predicted, expected)
    )
    return Matches.between(ours, theirs)


def paired(predicted: Answer, expected: Answer) -> list[tuple[Span | None, Span | None]]:
    """Every span once, as (predicted, expected), beside the other side's that it overlaps best, if one is left."""
    ours, theirs = (dict(enumerate(answer["spans"])) for answer in (predicted, expected))
    overlaps = [
        (-shared / (max(one["end"], other["end"]) - min(one["start"], other["start"])), at, other_at)
        for at, one in ours.items()
        for other_at, other in theirs.items()
        if (shared := min(one["end"], other["end"]) - max(one["start"], other["start"])) > 0
    ]
    pairs: list[tuple[Span | None, Span | None]] = []
    for _, at, other_at in sorted(overlaps):
        if at in ours and other_at in theirs:
            pairs.append((ours.pop(at), theirs.pop(other_at)))
    return [*pairs, *((span, None) for span in ours.values()), *((None, span) for span in theirs.values())]


def outcome_of(predicted: Span | None, expected: Span | None) -> str:
    """One of `OUTCOMES`. Wrong edges come before a wrong type."""
    if predicted is None or expected is None:
        return "spurious" if predicted else "missed"
    before, after = expected["start"] - predicted["start"], predicted["end"] - expected["end"]
    if not before and not after:
        return "right" if predicted["type"] == expected["type"] else "wrong_type"
    return "shifted" if before * after < 0 else "too_long" if before + after > 0 else "too_short"


def _names(answer: Answer) -> list[str]:
    return [_NOT_WORD.sub("", span["text"].lower()) for span in answer["spans"]]
