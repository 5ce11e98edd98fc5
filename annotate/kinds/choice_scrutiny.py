"""Marks and doubts for the kinds whose answers pick labels for the whole item."""

from collections.abc import Collection, Mapping, Sequence

from annotate.kinds.scrutiny import Case, Doubt, Mark, percent

OUTCOMES = ("right", "confused", "missed", "spurious")


def label_marks(predicted: Collection[str], expected: Collection[str]) -> list[Mark]:
    right = [Mark("right", code, code) for code in predicted if code in expected]
    extra, lacking = sorted({*predicted} - {*expected}), sorted({*expected} - {*predicted})
    if len(extra) == len(lacking) == 1:
        return [*right, Mark("confused", extra[0], lacking[0])]
    return [*right, *(Mark("spurious", code) for code in extra), *(Mark("missed", "", code) for code in lacking)]


class ChoiceDoubter:
    """These answers name nothing, so other decisions speak only through the model."""

    def __init__(self, cases: Sequence[Case], label_names: Mapping[str, str]) -> None:
        self._names = label_names

    def doubt(self, strength: float, predicted: Sequence[str], chance: float, decided: Sequence[str]) -> Doubt:
        ours, theirs = (
            " and ".join(f"“{self._names.get(code, code)}”" for code in codes) or "no label"
            for codes in (predicted, decided)
        )
        return Doubt(strength, [f"The model gives {ours} ({percent(chance)}), and the decision {theirs}."])
