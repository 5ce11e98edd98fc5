"""A `kinds.scrutiny.Scrutiny`. Its labels are the mentions' types."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotate.kinds.base import Answer
from annotate.kinds.links.comparison import alike, units
from annotate.kinds.links.learner import score
from annotate.kinds.mentions.comparison import name_of
from annotate.kinds.quoting import worded
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Case, Doubt, Mark, Scrutiny, Usage, log_odds, outvoted, percent
from learning.links.place import right_place
from learning.protocol import Prediction
from learning.wording import gettext_noop


def marks(predicted: Answer, expected: Answer) -> list[Mark]:
    """A mention that people found unlinkable has no right place."""
    kind = expected["mention"]["type"]
    if not expected["place"]:
        return []
    if not predicted["place"]:
        return [Mark("abstained", "", kind)]
    return [Mark("right" if right_place(predicted["place"], expected["place"], kind) else "wrong_place", kind, kind)]


def scores(pairs: Pairs) -> dict[str, float | None]:
    return {gettext_noop("Right place"): score(pairs)}


class Doubter:
    def __init__(self, cases: Sequence[Case], label_names: Mapping[str, str]) -> None:
        self._usage = Usage()
        self._answers: dict[str, Answer] = {}  # One for each place, and for each reason that there is none.
        for case in cases:
            for unit in units(case.answer):
                self._usage.add(case, unit.name, unit.label)
                self._answers[unit.label] = case.answer

    def doubts(self, case: Case, learner: Any, features: Any, prediction: Prediction) -> Iterator[Doubt]:
        mention = case.answer["mention"]
        votes = Counter[bool]()  # Two sources have two ids for one place.
        for label, count in self._usage.elsewhere(case, name_of(mention)).items():
            votes[alike(self._answers[label], case.answer)] += count
        quote, voted = (mention["start"], mention["end"]), outvoted(votes[False], votes[True])
        if votes[False] > votes[True]:
            others = gettext_noop(
                "“{quote}” has another answer in {count} of its {total} other decisions in the event."
            )
            yield Doubt(voted, worded(others, quote=quote, count=f"{votes[False]:,}", total=f"{votes.total():,}"))
        if prediction.answer["place"] and not alike(prediction.answer, case.answer):
            wording = worded(
                gettext_noop("The model links “{quote}” to another place ({chance})."),
                quote=quote,
                chance=percent(prediction.confidence),
            )
            yield Doubt(log_odds(prediction.confidence) + voted, wording)


SCRUTINY = Scrutiny(outcomes=("right", "wrong_place", "abstained"), marks=marks, scores=scores, doubter=Doubter)
