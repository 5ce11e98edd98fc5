"""Agreement on mentions: F1 on spans, and chance-corrected agreement on their types."""

from collections.abc import Mapping

from annotate.kinds.scoreboard import GOOD, Measure, Scoreboard
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.agreement import alpha, cohen, fleiss
from learning.agreement_intervals import Estimate


def _advise(figures: Mapping[str, Estimate]) -> list[str]:
    exact, loose, types = (figures[name].value for name in ("span_f1", "overlap_f1", "cohen"))
    advice = []
    if exact is not None and loose is not None and exact < GOOD:
        if loose - exact > 1 - loose:
            advice.append(_("They differ mostly on where a name begins and ends. Add examples to the guideline."))
        else:
            advice.append(
                _("They differ mostly on what to mark at all. Read the disagreements, then amend the guideline.")
            )
    if types is not None and types < GOOD:
        advice.append(
            _("Beyond chance, they agree on types only {types:.2f} (kappa). Settle the names listed below.").format(
                types=types
            )
        )
    return advice


SCOREBOARD = Scoreboard(
    measures={
        "span_f1": Measure(gettext_lazy("Exact span F1"), gettext_lazy("The same words are marked")),
        "overlap_f1": Measure(gettext_lazy("Overlap span F1"), gettext_lazy("Marked words at least overlap")),
        "typed_f1": Measure(gettext_lazy("Span and type F1"), gettext_lazy("The same words, with the same type")),
        "identical": Measure(
            gettext_lazy("Whole answer the same"), gettext_lazy("Nothing differs in the post"), percent=True
        ),
        "observed": Measure(
            gettext_lazy("Observed type agreement"),
            gettext_lazy("Same type, where both marked it"),
            percent=True,
            short=gettext_lazy("Same type"),
        ),
        "cohen": Measure(
            gettext_lazy("Cohen’s kappa"), gettext_lazy("Types beyond chance, pair by pair"), formula=cohen
        ),
        "fleiss": Measure(
            gettext_lazy("Fleiss’ kappa"),
            gettext_lazy("Types beyond chance, as one group"),
            of_group=True,
            formula=fleiss,
        ),
        "alpha": Measure(
            gettext_lazy("Krippendorff’s alpha"),
            gettext_lazy("Types beyond chance, any group size"),
            of_group=True,
            formula=alpha,
        ),
    },
    columns=("span_f1", "overlap_f1", "cohen"),
    wide_columns=("span_f1", "overlap_f1", "observed", "cohen", "fleiss", "alpha"),
    audit_columns={
        "span_f1": gettext_lazy("Exact span F1"),
        "typed_f1": gettext_lazy("Span and type F1"),
        "identical": gettext_lazy("Whole answer right"),
    },
    charted=("span_f1", "alpha"),
    ranking="typed_f1",
    graded=("span_f1", "cohen"),
    findings={
        "span_f1": gettext_lazy("{who} mark exactly the same words {often}."),
        "observed": gettext_lazy("Where they do, they choose the same type {often}."),
    },
    sample=gettext_lazy("shared posts with something marked"),
    unmeasured=gettext_lazy("Nobody has marked anything yet in the posts that two people answered."),
    kappa=(
        "cohen",
        gettext_lazy(
            "Kappa and alpha are undefined while only one type is in use: chance alone would give full agreement."
        ),
    ),
    advise=_advise,
)
