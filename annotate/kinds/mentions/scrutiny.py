"""A `kinds.scrutiny.Scrutiny`."""

from annotate.kinds.base import Answer
from annotate.kinds.mentions.doubts import Doubter
from annotate.kinds.mentions.spans import tidy
from annotate.kinds.scoreboard import Pairs
from annotate.kinds.scrutiny import Mark, Scrutiny
from learning.metrics import OUTCOMES, Matches, mean_post_f1, outcome_of, paired, span_matches
from learning.wording import gettext_noop


def marks(predicted: Answer, expected: Answer) -> list[Mark]:
    return [
        Mark(outcome_of(ours, theirs), ours["type"] if ours else "", theirs["type"] if theirs else "")
        for ours, theirs in paired(tidy(predicted), tidy(expected))
    ]


def scores(pairs: Pairs) -> dict[str, float | None]:
    typed = sum((span_matches(tidy(ours), tidy(theirs), typed=True) for ours, theirs in pairs), Matches())
    return {gettext_noop("Post F1"): mean_post_f1(pairs), gettext_noop("Exact typed F1"): typed.f1}


SCRUTINY = Scrutiny(outcomes=OUTCOMES, marks=marks, scores=scores, doubter=Doubter)
