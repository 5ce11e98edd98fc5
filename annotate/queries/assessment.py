"""Says in plain words how far a project's labels can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from annotate.models import Project
from annotate.queries.agreement import Slice
from annotate.queries.anchoring import Record
from learning.agreement_intervals import Estimate

# Krippendorff's customary bounds for alpha, used for span F1 too.
GOOD = 0.8
USABLE = 0.667
MIN_ITEMS = 20
_NAMES_SHOWN = 5

Grade = Literal["unknown", "good", "usable", "poor"]
_HEADLINES: dict[Grade, str] = {
    "unknown": "Too early to say how far the labels can be trusted",
    "good": "The labels can be trusted",
    "usable": "The labels can be used, with care",
    "poor": "People disagree too much to trust a single answer",
}


@dataclass(frozen=True)
class Assessment:
    grade: Grade
    headline: str
    findings: list[str]
    advice: list[str]


def assess(project: Project, overall: Slice, blind: Slice, suggested: Slice, records: Sequence[Record]) -> Assessment:
    """Goes by blind answers once there are enough of them, since a shared suggestion inflates agreement."""
    flagged = _flagged(records)
    if not overall.tally.items:
        findings = ["No post has answers from two people, so there is no agreement to measure."]
        return Assessment("unknown", _HEADLINES["unknown"], findings, [_first_step(project), *flagged])
    by_blind = bool(suggested.tally.items) and blind.figures["span_f1"].n >= MIN_ITEMS
    inflated = bool(suggested.tally.items) and not by_blind
    figures = (blind if by_blind else overall).figures
    spans, types = figures["span_f1"], figures["cohen"]
    grade = _grade(spans, types)
    if grade == "good" and (inflated or flagged):
        grade = "usable"

    findings = []
    if spans.value is None:
        findings.append("Nobody has marked anything yet in the posts that two people answered.")
    else:
        who = "With no suggestion shown, two people" if by_blind else "Two people"
        findings.append(f"{who} mark exactly the same words {_how_often(spans)}.")
    if figures["observed"].value is not None:
        findings.append(f"Where they do, they choose the same type {_how_often(figures['observed'])}.")
    if inflated:
        findings.append("This may flatter them: they were shown suggestions, and too few posts were answered blind.")
    return Assessment(grade, _HEADLINES[grade], findings, [*_advice(grade, figures), *flagged])


def _grade(spans: Estimate, types: Estimate) -> Grade:
    if spans.n < MIN_ITEMS:
        return "unknown"
    judged = [figure for figure in (spans, types) if figure.value is not None and figure.n >= MIN_ITEMS]
    if any((figure.value or 0) < USABLE for figure in judged):
        return "poor"
    return "good" if all((figure.low or 0) >= GOOD for figure in judged) else "usable"


def _advice(grade: Grade, figures: dict[str, Estimate]) -> list[str]:
    if grade == "unknown":
        return [f"A judgement needs {MIN_ITEMS} shared posts with something marked; there are {figures['span_f1'].n}."]
    exact, loose, types = (figures[name].value for name in ("span_f1", "overlap_f1", "cohen"))
    advice = []
    if exact is not None and loose is not None and exact < GOOD:
        if loose - exact > 1 - loose:
            advice.append("They differ mostly on where a name begins and ends. Add examples to the guideline.")
        else:
            advice.append(
                "They differ mostly on what to mark at all. Read the disagreements, then amend the guideline."
            )
    if types is not None and types < GOOD:
        advice.append(f"Beyond chance, they agree on types only {types:.2f} (kappa). Settle the names listed below.")
    if grade == "poor":
        advice.append("Until then, rely only on decisions that were voted by several people or adjudicated.")
    return advice


def _first_step(project: Project) -> str:
    if not project.item_count:
        return "Import some posts, and have two people answer the same ones."
    if (project.overlap == 1 and not project.lean) or not project.overlap_share:
        return "Each post goes to one person. In Settings, set the overlap to 2 on a share of posts; a tenth is enough."
    return "Figures appear here as soon as a second person answers a post. Invite one if you work alone."


def _flagged(records: Sequence[Record]) -> list[str]:
    names = [str(record.member) for record in records if record.flagged]
    if not names:
        return []
    others = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return [f"Gold questions flag {', '.join(names[:_NAMES_SHOWN])}{others}. Their answers count unless excluded."]


def _how_often(figure: Estimate) -> str:
    posts = f"{figure.n:,} post{'s' * (figure.n != 1)}"
    return f"{figure.value:.0%} of the time (likely {figure.low:.0%} to {figure.high:.0%}, from {posts})"
