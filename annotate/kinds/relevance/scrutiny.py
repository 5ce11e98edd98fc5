"""A `kinds.scrutiny.Scrutiny`."""

from dataclasses import replace
from functools import partial

from annotate.kinds.base import Answer
from annotate.kinds.choice_scrutiny import ChoiceDoubter, accuracy, choice_scrutiny
from annotate.kinds.choices import Choice
from annotate.kinds.scoreboard import Pairs
from learning.protocol import Prediction
from learning.relevance.grades import score_of
from learning.relevance.measures import measure

_GRADE = Choice("grade")


def _scores(pairs: Pairs) -> dict[str, float | None]:
    found = measure([score_of(ours) for ours, _ in pairs], [score_of(theirs) for _, theirs in pairs])
    right = accuracy(_GRADE, pairs)
    return {"R²": found.r2, "RMSE": found.rmse, "MAE": found.mae, "Spearman": found.spearman, "Accuracy": right}


class _Doubter(ChoiceDoubter):
    def strength(self, prediction: Prediction, decided: Answer) -> float:
        """By the distance, since careful people differ on neighbouring grades."""
        return abs(score_of(prediction.answer) - score_of(decided))


SCRUTINY = replace(choice_scrutiny(_GRADE), scores=_scores, doubter=partial(_Doubter, _GRADE))
