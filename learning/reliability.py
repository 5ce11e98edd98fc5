"""Dawid and Skene's model of raters: each has a confusion matrix, and they err independently.

Matrices are kept as sparse expected counts. A rater's trust is their prior, so someone with no counts still has a
weight, and a change of trust takes effect before the next fit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

Confusion = Mapping[str, Mapping[str, float]]  # By the true class, then by the class given.
Question = tuple[tuple[int, str], ...]  # Each rater's id, and the class that they gave.

PRIOR_WEIGHT = 10  # Trust counts as this many questions of each class.
# Under a half, a vote would count for its opposite; at 1, two raters who differ would be impossible.
_TRUST_RANGE = (0.5, 0.98)
_MAX_ROUNDS = 30
_CONVERGED = 1e-3


class Vote(NamedTuple):
    given: str
    trust: float
    confusion: Confusion


def posterior(votes: Sequence[Vote], classes: int) -> dict[str, float]:
    """The chance that each class which someone gave is the true one, out of `classes` in all."""
    candidates = dict.fromkeys(vote.given for vote in votes)
    if len(candidates) == 1:
        return dict.fromkeys(candidates, 1.0)
    weights = {
        truth: _base_rate(votes, truth) * prod(_likelihood(vote, truth, max(classes, 2)) for vote in votes)
        for truth in candidates
    }
    total = sum(weights.values())
    return {truth: weight / total for truth, weight in weights.items()}


def fit(questions: Iterable[Question], trusts: Mapping[int, float], classes: int) -> dict[int, Confusion]:
    """Each rater's confusion counts, by expectation-maximisation, starting from trust alone."""
    patterns = Counter(tuple(sorted(question)) for question in questions if len(question) > 1)
    confusions: dict[int, Confusion] = {rater: {} for rater in trusts}
    beliefs: list[dict[str, float]] = [{} for _ in patterns]
    for _ in range(_MAX_ROUNDS):
        before, beliefs = (
            beliefs,
            [
                posterior([Vote(given, trusts[rater], confusions[rater]) for rater, given in question], classes)
                for question in patterns
            ],
        )
        confusions |= _expected_counts(patterns, beliefs)
        moves = (abs(new[truth] - old.get(truth, 0)) for old, new in zip(before, beliefs, strict=True) for truth in new)
        if max(moves, default=0) < _CONVERGED:
            break
    return confusions


def _expected_counts(patterns: Counter[Question], beliefs: Sequence[Mapping[str, float]]) -> dict[int, Confusion]:
    counts: dict[int, dict[str, dict[str, float]]] = defaultdict(dict)
    for (question, times), belief in zip(patterns.items(), beliefs, strict=True):
        for rater, given in question:
            for truth, chance in belief.items():
                row = counts[rater].setdefault(truth, {})
                row[given] = row.get(given, 0) + times * chance
    return dict(counts)


def _likelihood(vote: Vote, truth: str, classes: int) -> float:
    trust = min(max(vote.trust, _TRUST_RANGE[0]), _TRUST_RANGE[1])
    prior = trust if vote.given == truth else (1 - trust) / (classes - 1)
    row = vote.confusion.get(truth, {})
    return (row.get(vote.given, 0) + PRIOR_WEIGHT * prior) / (sum(row.values()) + PRIOR_WEIGHT)


def _base_rate(votes: Sequence[Vote], truth: str) -> float:
    """In proportion to how often the class was true in the questions that these raters met."""
    return sum(sum(vote.confusion.get(truth, {}).values()) + PRIOR_WEIGHT for vote in votes)
