"""Puts every decision to a model that has learned the others, and says what speaks against it. It stores nothing."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from annotate.kinds.base import Answer
from annotate.kinds.scrutiny import Case, Doubt, Doubter
from learning.folds import FOLDS, folds
from learning.protocol import Learner
from learning.simulation import converge

MOST_REASONS = 3


class Finding(NamedTuple):
    case: Case
    proposal: Answer
    doubts: list[Doubt]  # The strongest first.

    @property
    def strength(self) -> float:
        return self.doubts[0].strength


def findings(
    cases: Sequence[Case],
    features: Mapping[int, Any],
    new_learner: Callable[[], Learner[Any, Any]],
    doubter: Doubter,
    pause: Callable[[], object] = lambda: None,
) -> Iterator[Finding]:
    """`features` are by item. Each fold has a new learner, since a refitted one keeps a trace of what it forgot."""
    dealt = list(zip(cases, folds([case.group for case in cases]), strict=True))
    for fold in range(FOLDS):
        if not (asked := [case for case, own in dealt if own == fold]):
            continue
        learner = new_learner()
        for case in (case for case, own in dealt if own != fold):
            learner.teach(case.item, features[case.item], case.answer)
        converge(learner)
        for case in asked:
            pause()
            prediction = learner.predict(features[case.item])
            doubts = doubter.doubts(case, learner, features[case.item], prediction)
            if found := sorted((one for one in doubts if one.strength > 0), key=lambda one: -one.strength):
                yield Finding(case, prediction.answer, found[:MOST_REASONS])
