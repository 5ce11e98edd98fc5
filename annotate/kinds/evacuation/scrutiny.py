"""A `kinds.scrutiny.Scrutiny`."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from annotate.kinds.base import Answer
from annotate.kinds.choice_scrutiny import ChoiceDoubter, label_marks
from annotate.kinds.evacuation.learner import score
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Case, Doubt, Mark
from learning.protocol import Prediction

OUTCOMES = ("right", "confused")


def marks(predicted: Answer, expected: Answer) -> list[Mark]:
    return label_marks([predicted["label"]], [expected["label"]])


def scores(pairs: Pairs) -> dict[str, float | None]:
    return {"Macro F1": score(pairs), "Accuracy": fmean(ours["label"] == theirs["label"] for ours, theirs in pairs)}


class Doubter(ChoiceDoubter):
    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        ours, theirs = prediction.answer["label"], case.answer["label"]
        if ours != theirs:
            yield self.doubt(prediction.confidence, [ours], prediction.confidence, [theirs])
