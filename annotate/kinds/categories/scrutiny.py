"""A `kinds.scrutiny.Scrutiny`."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from annotate.kinds.base import Answer
from annotate.kinds.choice_scrutiny import OUTCOMES as OUTCOMES
from annotate.kinds.choice_scrutiny import ChoiceDoubter, label_marks
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Case, Doubt, Mark, log_odds
from learning.categories.metrics import macro_f1
from learning.protocol import Prediction


def marks(predicted: Answer, expected: Answer) -> list[Mark]:
    return label_marks(predicted["labels"], expected["labels"])


def scores(pairs: Pairs) -> dict[str, float | None]:
    right = fmean(set(ours["labels"]) == set(theirs["labels"]) for ours, theirs in pairs)
    return {"Macro F1": macro_f1(pairs), "Accuracy": right}


class Doubter(ChoiceDoubter):
    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        ours, theirs = prediction.answer["labels"], case.answer["labels"]
        odds = {option["code"]: log_odds(option["chance"]) for option in prediction.options or []}
        against = [odds[code] if code in ours else -odds[code] for code in {*ours} ^ {*theirs} if code in odds]
        if against:
            yield self.doubt(max(against), ours, prediction.confidence, theirs)
