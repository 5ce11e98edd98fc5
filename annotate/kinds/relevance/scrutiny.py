"""A `kinds.scrutiny.Scrutiny`."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from annotate.kinds.base import Answer
from annotate.kinds.choice_scrutiny import ChoiceDoubter, label_marks
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Case, Doubt, Mark
from learning.protocol import Prediction
from learning.relevance.grades import score_of
from learning.relevance.measures import measure

OUTCOMES = ("right", "confused")


def marks(predicted: Answer, expected: Answer) -> list[Mark]:
    return label_marks([predicted["grade"]], [expected["grade"]])


def scores(pairs: Pairs) -> dict[str, float | None]:
    found = measure([score_of(ours) for ours, _ in pairs], [score_of(theirs) for _, theirs in pairs])
    right = fmean(ours["grade"] == theirs["grade"] for ours, theirs in pairs)
    return {"R²": found.r2, "RMSE": found.rmse, "MAE": found.mae, "Spearman": found.spearman, "Accuracy": right}


class Doubter(ChoiceDoubter):
    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        """By the distance, since careful people differ on neighbouring grades."""
        ours, theirs = prediction.answer, case.answer
        if ours["grade"] != theirs["grade"]:
            distance = abs(score_of(ours) - score_of(theirs))
            yield self.doubt(distance, [ours["grade"]], prediction.confidence, [theirs["grade"]])
