"""Marks and doubts for the kinds whose answers pick labels for the whole item."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from annotate.kinds.base import Answer
from annotate.kinds.choices import Choice
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Case, Doubt, Mark, Scrutiny, percent
from learning.categories.metrics import macro_f1
from learning.protocol import Prediction
from learning.wording import gettext_noop


def choice_scrutiny(choice: Choice) -> Scrutiny:
    return Scrutiny(
        outcomes=("right", "confused"),
        marks=lambda predicted, expected: _marks(choice.codes(predicted), choice.codes(expected)),
        scores=partial(_scores, choice),
        doubter=partial(ChoiceDoubter, choice),
    )


def accuracy(choice: Choice, pairs: Pairs) -> float:
    return fmean(choice.verdict(ours) == choice.verdict(theirs) for ours, theirs in pairs)


def _scores(choice: Choice, pairs: Pairs) -> dict[str, float | None]:
    labelled = (({"labels": choice.codes(ours)}, {"labels": choice.codes(theirs)}) for ours, theirs in pairs)
    return {gettext_noop("Macro F1"): macro_f1(labelled), gettext_noop("Accuracy"): accuracy(choice, pairs)}


def _marks(predicted: Collection[str], expected: Collection[str]) -> list[Mark]:
    right = [Mark("right", code, code) for code in predicted if code in expected]
    extra, lacking = sorted({*predicted} - {*expected}), sorted({*expected} - {*predicted})
    if len(extra) == len(lacking) == 1:
        return [*right, Mark("confused", extra[0], lacking[0])]
    return [*right, *(Mark("spurious", code) for code in extra), *(Mark("missed", "", code) for code in lacking)]


class ChoiceDoubter:
    """These answers name nothing, so other decisions speak only through the model."""

    def __init__(self, choice: Choice, cases: Sequence[Case], label_names: Mapping[str, str]) -> None:
        self._choice, self._names = choice, label_names

    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        sides = [self._choice.codes(answer) for answer in (prediction.answer, case.answer)]
        if set(sides[0]) != set(sides[1]):
            ours, theirs = (
                " and ".join(f"“{self._names.get(code, code)}”" for code in codes) or gettext_noop("no label")
                for codes in sides
            )
            wording = gettext_noop("The model gives {ours} ({chance}), and the decision {theirs}.").format(
                ours=ours, chance=percent(prediction.confidence), theirs=theirs
            )
            yield Doubt(self.strength(prediction, case.answer), [wording])

    def strength(self, prediction: Prediction, decided: Answer) -> float:
        return prediction.confidence
