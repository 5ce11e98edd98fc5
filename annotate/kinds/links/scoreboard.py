"""Agreement on links: whether a mention has a place at all, and then how far apart two people's places are."""

from collections.abc import Mapping

from django.utils.text import format_lazy

from annotate.kinds.links.comparison import alike, apart_km, nested
from annotate.kinds.scoreboard import GOOD, Measure, Pairs, Scoreboard
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.agreement import cohen, cohen_counts, share_counts
from learning.agreement_intervals import Counts, Estimate
from learning.links.place import same_object

_WITHIN_KM = (1, 25, 161)


def _count(pairs: Pairs) -> dict[str, Counts]:
    linked = [(one, other) for one, other in pairs if one["place"] and other["place"]]
    distances = [apart_km(*pair) for pair in linked]
    hits = {
        "same_place": [alike(*pair) for pair in linked],
        "same_entry": [same_object(one["place"], other["place"]) for one, other in linked],
        "containment": [alike(*pair) or nested(*pair) for pair in linked],
        **{f"within_{most}_km": [km <= most for km in distances] for most in _WITHIN_KM},
        "linkable": [bool(one["place"]) == bool(other["place"]) for one, other in pairs],
        "identical": [alike(*pair) for pair in pairs],
    }
    sides = [("place" if one["place"] else "none", "place" if other["place"] else "none") for one, other in pairs]
    shares = {name: share_counts(sum(found), len(found)) for name, found in hits.items()}
    return {"linkability_kappa": cohen_counts(sides), **shares}


def _advise(figures: Mapping[str, Estimate]) -> list[str]:
    same, inside, kappa = (figures[name].value for name in ("same_place", "containment", "linkability_kappa"))
    advice = []
    if same is not None and inside is not None and same < GOOD:
        if inside - same > 1 - inside:
            advice.append(
                _("They differ mostly on the level, such as a city or its region. Say which in the guideline.")
            )
        else:
            advice.append(_("They mostly choose unrelated places of one name. Ask someone who knows the area."))
    if kappa is not None and kappa < GOOD:
        advice.append(
            _(
                "Beyond chance, they agree only {kappa:.2f} (kappa) on which mentions have a place. "
                "Add examples of each reason to the guideline."
            ).format(kappa=kappa)
        )
    return advice


SCOREBOARD = Scoreboard(
    measures={
        "linkability_kappa": Measure(
            gettext_lazy("Kappa on linkability"), gettext_lazy("A place or none, beyond chance"), formula=cohen
        ),
        "linkable": Measure(
            gettext_lazy("Agreement on linkability"), gettext_lazy("Both give a place, or neither"), percent=True
        ),
        "same_place": Measure(
            gettext_lazy("Same place"), gettext_lazy("Where both give one, by any entry for it"), percent=True
        ),
        "same_entry": Measure(
            gettext_lazy("Same entry"), gettext_lazy("The very same object in a gazetteer"), percent=True
        ),
        "containment": Measure(
            gettext_lazy("Same or nested"), gettext_lazy("Or one place lies inside the other"), percent=True
        ),
        **{
            f"within_{km}_km": Measure(
                format_lazy(gettext_lazy("Within {km} km"), km=km),
                gettext_lazy("Between the two places’ points"),
                percent=True,
            )
            for km in _WITHIN_KM
        },
        "identical": Measure(
            gettext_lazy("Same answer"), gettext_lazy("The same place, or the same reason for none"), percent=True
        ),
    },
    count=_count,
    columns=("linkability_kappa", "same_place", "within_25_km"),
    wide_columns=("linkability_kappa", "same_place", "containment", "within_1_km", "within_25_km", "within_161_km"),
    audit_columns={
        "same_place": gettext_lazy("Same place"),
        "within_25_km": gettext_lazy("Within 25 km"),
        "identical": gettext_lazy("Whole answer right"),
    },
    charted=("same_place", "linkability_kappa"),
    ranking="identical",
    graded=("same_place", "linkability_kappa"),
    findings={
        "linkable": gettext_lazy("{who} agree on whether a mention has a place {often}."),
        "same_place": gettext_lazy("Where both give one, it is the same place {often}."),
    },
    sample=gettext_lazy("mentions that two people gave a place"),
    unmeasured=gettext_lazy("No mention has a place from two people yet."),
    kappa=("linkability_kappa", gettext_lazy("Kappa is undefined while every answer has a place, or none has.")),
    advise=_advise,
)
