"""Agreement on the label, and again over confident answers alone, as Stowe et al. report it."""

from collections.abc import Mapping
from dataclasses import replace

from annotate.kinds.evacuation.answers import CHOICE, SURE
from annotate.kinds.nouns import AUTHOR
from annotate.kinds.scoreboard import GOOD, Measure, Pairs
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.agreement import cohen, cohen_counts
from learning.agreement_intervals import Counts, Estimate

_OF_LABELS = CHOICE.scoreboard(AUTHOR)


def _count(pairs: Pairs) -> dict[str, Counts]:
    assert _OF_LABELS.count
    sure = [(one["label"], other["label"]) for one, other in pairs if one["confidence"] == other["confidence"] == SURE]
    return {**_OF_LABELS.count(pairs), "confident_kappa": cohen_counts(sure)}


def _advise(figures: Mapping[str, Estimate]) -> list[str]:
    kappa, confident = figures["cohen"].value, figures["confident_kappa"].value
    if kappa is None or kappa >= GOOD:
        return []
    if confident is not None and confident >= GOOD:
        return [
            _(
                "Where both are sure, kappa is {confident:.2f}, so they differ on thin timelines. "
                "Say in the guideline when to answer Unclear, or raise the cohort's minimum of posts."
            ).format(confident=confident)
        ]
    return [
        _("Beyond chance, they agree only {kappa:.2f} (kappa). Add the disputed cases to the guideline.").format(
            kappa=kappa
        )
    ]


SCOREBOARD = replace(
    _OF_LABELS,
    measures={
        **_OF_LABELS.measures,
        "confident_kappa": Measure(
            gettext_lazy("Kappa where both are sure"),
            gettext_lazy("Cohen’s, on confidence 3 alone"),
            short=gettext_lazy("Kappa if sure"),
            formula=cohen,
        ),
    },
    count=_count,
    columns=(*_OF_LABELS.columns, "confident_kappa"),
    wide_columns=(*_OF_LABELS.wide_columns, "confident_kappa"),
    advise=_advise,
)
