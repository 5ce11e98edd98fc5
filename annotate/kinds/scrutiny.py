"""How a kind's model is marked, and how its decisions are doubted. Its folder's `scrutiny.py` has a `SCRUTINY`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from math import log
from typing import Any, NamedTuple, Protocol

from annotate.kinds.base import Answer
from annotate.kinds.scoreboard import Pairs
from learning.protocol import Prediction

_SURE = 1e-4
# Pieces of a sentence. A (start, end) stands for those characters of the post, which are masked when it is shown.
Wording = list[str | tuple[int, int]]


class Case(NamedTuple):
    """A decided item."""

    item: int
    event: str
    group: int  # Shared by near-duplicates.
    question: Any
    answer: Answer


class Mark(NamedTuple):
    """How one thing in a model's answer, or missing from it, came out."""

    outcome: str
    predicted: str = ""  # Label codes.
    expected: str = ""


class Doubt(NamedTuple):
    strength: float  # Roughly the log-odds against the decision. Only a positive one is shown.
    wording: Wording


class Doubter(Protocol):
    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        """The learner has been taught nothing of the case's group."""


@dataclass(frozen=True, kw_only=True)
class Scrutiny:
    outcomes: Sequence[str]  # "right" is the first.
    marks: Callable[[Answer, Answer], list[Mark]]  # (predicted, expected)
    scores: Callable[[Pairs], dict[str, float | None]]  # By their titles, from such pairs.
    doubter: Callable[[Sequence[Case], Mapping[str, str]], Doubter]  # (the decisions, label names by code)


def scrutiny_of(kind_name: str) -> Scrutiny:
    return import_module(f"annotate.kinds.{kind_name}.scrutiny").SCRUTINY


class Usage:
    """How each event's decisions treat each name. A post and its copies have one voice."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))

    def add(self, case: Case, name: str, treatment: str) -> None:
        self._groups[case.event, name][treatment].add(case.group)

    def elsewhere(self, case: Case, name: str) -> Counter[str]:
        found = self._groups.get((case.event, name), {})
        return +Counter({treatment: len(groups) - (case.group in groups) for treatment, groups in found.items()})


def log_odds(chance: float) -> float:
    bounded = min(max(float(chance), _SURE), 1 - _SURE)
    return log(bounded / (1 - bounded))


def outvoted(against: int, alike: int) -> float:
    """Log-odds from other decisions' votes."""
    return log((against + 0.5) / (alike + 0.5))


def percent(chance: float) -> str:
    """No model is certain."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"
