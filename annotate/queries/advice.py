"""Says in plain words whether to go on labelling, and what came of a request for silver."""

from typing import Literal, NamedTuple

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
    noun = project.kind.noun
    left = project.items.filter(state=Item.State.FRESH, repeat=False)[: NEXT_LABELS + 1].count()
    if left <= NEXT_LABELS:
        reason = f"With {left} {noun}{'s' * (left != 1)} to start, a better model would have little left to label."
        return Advice("finish", "Finish by hand" if left else "Nothing is left to start", reason)
    if curve.audited < FEWEST_AUDITED:
        reason = f"Only random {noun}s, answered blind, can judge the model. It takes {FEWEST_AUDITED}"
        reason += f", and there are {curve.audited}."
        return Advice("audit", "Collect audit answers", reason, _USEFUL_AUDIT - curve.audited)
    if curve.gain is None:
        reason = f"The model has {curve.labels} labels to learn from, and a forecast takes {FEWEST_LABELS}."
        return Advice("go-on", "Keep labelling", reason)
    value, low, high = curve.gain
    reason = (
        f"Another {NEXT_LABELS} labels would change the share of {noun}s that the model gets wholly right by about "
        f"{100 * value:+z.1f} points ({100 * low:+z.1f} to {100 * high:+z.1f})."
    )
    if high < WORTHWHILE:
        then = "You can stop: ask for silver, and spend people's time on what it leaves."
        return Advice("stop", "The model has little left to learn", f"{reason} {then}")
    if low > 0 and value >= WORTHWHILE:
        return Advice("go-on", "Keep labelling", f"{reason} It is still learning.")
    lean = "Probably worth going on" if value >= WORTHWHILE else "Probably little left to gain"
    return Advice("unclear", lean, f"{reason} More audit answers would narrow that.", _USEFUL_AUDIT)


def outcome_of(request: Certificate) -> list[str]:
    """Sentences, of which the first is the result."""
    noun, state = request.project.kind.noun, Certificate.State
    if request.state == state.WAITING:
        return [f"The audit is being checked for {request.aim}."]
    if request.state == state.WITHDRAWN:
        return ["The silver was withdrawn."]
    if request.state in Certificate.IN_FORCE:
        said = [request.promise]
    else:
        said = [f"The audit does not support {request.aim}."]
        if request.more:
            said.append(f"It needs about {request.more:,} more audit answers, on top of {request.audited:,}.")
        elif not request.wrong:
            said.append(
                f"With only {request.pool:,} left in the pool, an audit that supports it may take over half of them. "
                "Name a lower precision, or have people label the rest."
            )
        else:
            said.append(
                f"More audit answers are unlikely to change that, with {request.pool:,} left in the pool. "
                "Name a lower precision, or label more so that the model improves."
            )
        if request.supporting:
            said.append(f"In the surer half, the model is right on {request.right:,} of {request.supporting:,}.")
    if request.uncovered:
        said.append(
            f"It leaves out {request.uncovered:,} of the {noun}s, which arrived after the audit answers were drawn. "
            "Collect more to cover them."
        )
    if request.uncounted:
        said.append(
            f"It does not count {request.uncounted:,} of the audit answers: they were drawn from a different pool, "
            "or a model has met them."
        )
    return said
