"""Says in plain words whether to go on labelling, and what came of a request for silver."""

from typing import Literal, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.models import Certificate, Curve, Item, Project
from learning.agreement_intervals import Estimate, proportion
from learning.curve import FEWEST_AUDITED, FEWEST_LABELS, NEXT_LABELS

JOB = "curve"
WORTHWHILE = 0.01  # The least gain for which another hundred labels are advised.
_USEFUL_AUDIT = 100


class Advice(NamedTuple):
    verdict: Literal["finish", "audit", "go-on", "unclear", "stop"]
    headline: str
    reason: str
    audit: int = 0  # More audit answers that would help.


def curve_of(project: Project) -> Curve | None:
    return Curve.objects.filter(project=project).first()


def points_of(curve: Curve) -> dict[int, Estimate]:
    """By the number of labels, the share of audit items that are wholly right."""
    return {labels: proportion(right, curve.audited) for labels, right in curve.points}


def advise(project: Project, curve: Curve) -> Advice:
    noun, nouns = project.kind.noun, project.kind.nouns
    left = project.items.filter(state=Item.State.FRESH, repeat=False)[: NEXT_LABELS + 1].count()
    if left <= NEXT_LABELS:
        reason = ngettext(
            "With {count} {noun} to start, a better model would have little left to label.",
            "With {count} {nouns} to start, a better model would have little left to label.",
            left,
        ).format(count=left, noun=noun, nouns=nouns)
        return Advice("finish", _("Finish by hand") if left else _("Nothing is left to start"), reason)
    if curve.audited < FEWEST_AUDITED:
        reason = _(
            "Only random {nouns}, answered blind, can judge the model. It takes {least}, and there are {audited}."
        ).format(nouns=nouns, least=FEWEST_AUDITED, audited=curve.audited)
        return Advice("audit", _("Collect audit answers"), reason, _USEFUL_AUDIT - curve.audited)
    if curve.gain is None:
        reason = _("The model has {labels} labels to learn from, and a forecast takes {least}.").format(
            labels=curve.labels, least=FEWEST_LABELS
        )
        return Advice("go-on", _("Keep labelling"), reason)
    value, low, high = curve.gain
    reason = _(
        "Another {labels} labels would change the share of {nouns} that the model gets wholly right by about "
        "{gain:+z.1f} points ({low:+z.1f} to {high:+z.1f})."
    ).format(labels=NEXT_LABELS, nouns=nouns, gain=100 * value, low=100 * low, high=100 * high)
    if high < WORTHWHILE:
        then = _("You can stop: ask for silver, and spend people's time on what it leaves.")
        return Advice("stop", _("The model has little left to learn"), f"{reason} {then}")
    if low > 0 and value >= WORTHWHILE:
        return Advice("go-on", _("Keep labelling"), " ".join([reason, _("It is still learning.")]))
    lean = _("Probably worth going on") if value >= WORTHWHILE else _("Probably little left to gain")
    return Advice("unclear", lean, " ".join([reason, _("More audit answers would narrow that.")]), _USEFUL_AUDIT)


def outcome_of(request: Certificate) -> list[str]:
    """Sentences, of which the first is the result."""
    nouns, state = request.project.kind.nouns, Certificate.State
    if request.state == state.WAITING:
        return [_("The audit is being checked for {aim}.").format(aim=request.aim)]
    if request.state == state.WITHDRAWN:
        return [_("The silver was withdrawn.")]
    if request.state in Certificate.IN_FORCE:
        said = [request.promise]
    else:
        said = [_("The audit does not support {aim}.").format(aim=request.aim)]
        if request.more:
            said.append(
                _("It needs about {more:,} more audit answers, on top of {audited:,}.").format(
                    more=request.more, audited=request.audited
                )
            )
        elif not request.wrong:
            said.append(
                _(
                    "With only {pool:,} left in the pool, an audit that supports it may take over half of them. "
                    "Name a lower precision, or have people label the rest."
                ).format(pool=request.pool)
            )
        else:
            said.append(
                _(
                    "More audit answers are unlikely to change that, with {pool:,} left in the pool. "
                    "Name a lower precision, or label more so that the model improves."
                ).format(pool=request.pool)
            )
        if request.supporting:
            said.append(
                _("In the surer half, the model is right on {right:,} of {supporting:,}.").format(
                    right=request.right, supporting=request.supporting
                )
            )
    if request.uncovered:
        said.append(
            _(
                "It leaves out {uncovered:,} of the {nouns}, which arrived after the audit answers were drawn. "
                "Collect more to cover them."
            ).format(uncovered=request.uncovered, nouns=nouns)
        )
    if request.uncounted:
        said.append(
            _(
                "It does not count {uncounted:,} of the audit answers: they were drawn from a different pool, or "
                "a model has met them."
            ).format(uncounted=request.uncounted)
        )
    return said
