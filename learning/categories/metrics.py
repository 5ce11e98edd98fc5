"""Scores for categories. Pure Python, so that a web process can import it."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean

from learning.metrics import Answer


def macro_f1(pairs: Iterable[tuple[Answer, Answer]]) -> float | None:
    """The mean F1 of the labels that the expected side of these (predicted, expected) pairs has."""
    predicted, expected, matched = Counter[str](), Counter[str](), Counter[str]()
    for ours, theirs in pairs:
        predicted.update(set(ours["labels"]))
        expected.update(set(theirs["labels"]))
        matched.update(set(ours["labels"]) & set(theirs["labels"]))
    scores = [2 * matched[label] / (predicted[label] + count) for label, count in expected.items()]
    return fmean(scores) if scores else None
