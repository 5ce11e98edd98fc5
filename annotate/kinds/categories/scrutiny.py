"""A `kinds.scrutiny.Scrutiny`."""

from dataclasses import replace
from functools import partial

from annotate.kinds.base import Answer
from annotate.kinds.categories.answers import SeveralLabels
from annotate.kinds.choice_scrutiny import ChoiceDoubter, choice_scrutiny
from annotate.kinds.scrutiny import log_odds
from learning.protocol import Prediction

_LABELS = SeveralLabels("labels")


class _Doubter(ChoiceDoubter):
    def strength(self, prediction: Prediction, decided: Answer) -> float:
        ours, theirs = prediction.answer["labels"], decided["labels"]
        odds = {option["code"]: log_odds(option["chance"]) for option in prediction.options or []}
        against = (odds[code] if code in ours else -odds[code] for code in {*ours} ^ {*theirs} if code in odds)
        return max(against, default=0)


SCRUTINY = replace(
    choice_scrutiny(_LABELS), outcomes=("right", "confused", "missed", "spurious"), doubter=partial(_Doubter, _LABELS)
)
