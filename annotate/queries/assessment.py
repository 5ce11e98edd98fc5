"""Says in plain words how far a project's labels can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django_stubs_ext import StrOrPromise

from annotate.kinds.base import Kind
from annotate.kinds.scoreboard import GOOD, USABLE, Scoreboard
from annotate.models import Project
from annotate.queries.agreement import Slice
from annotate.queries.anchoring import Record
from learning.agreement_intervals import Estimate

MIN_ITEMS = 20
_NAMES_SHOWN = 5

Grade = Literal["unknown", "good", "usable", "poor"]
_HEADLINES: dict[Grade, StrOrPromise] = {
    "unknown": gettext_lazy("Too early to say how far the labels can be trusted"),
    "good": gettext_lazy("The labels can be trusted"),
    "usable": gettext_lazy("The labels can be used, with care"),
    "poor": gettext_lazy("People disagree too much to trust a single answer"),
}


@dataclass(frozen=True)
class Assessment:
    grade: Grade
    headline: str
    findings: list[str]
    advice: list[str]


def assess(project: Project, overall: Slice, blind: Slice, suggested: Slice, records: Sequence[Record]) -> Assessment:
    """Goes by blind answers once there are enough of them, since a shared suggestion inflates agreement."""
    board, noun, flagged = project.kind.scoreboard, project.kind.noun, _flagged(records)
    if not overall.tally.items:
        findings = [_("No {noun} has answers from two people, so there is no agreement to measure.").format(noun=noun)]
        return Assessment("unknown", str(_HEADLINES["unknown"]), findings, [_first_step(project), *flagged])
    by_blind = bool(suggested.tally.items) and blind.figures[board.graded[0]].n >= MIN_ITEMS
    inflated = bool(suggested.tally.items) and not by_blind
    figures = (blind if by_blind else overall).figures
    # Blind answers are compared pair by pair, so kappa stands in for a measure of the whole group.
    main, second = (figures[name if name in figures else board.kappa[0]] for name in board.graded)
    grade = _grade(main, second)
    if grade == "good" and (inflated or flagged):
        grade = "usable"

    who = _("With no suggestion shown, two people") if by_blind else _("Two people")
    findings = [
        sentence.format(who=who, often=_how_often(figures[name], project.kind))
        for name, sentence in board.findings.items()
        if figures[name].value is not None
    ]
    if main.value is None:
        findings.append(str(board.unmeasured))
    if inflated:
        findings.append(
            _("This may flatter them: they were shown suggestions, and too few {nouns} were answered blind.").format(
                nouns=project.kind.nouns
            )
        )
    return Assessment(grade, str(_HEADLINES[grade]), findings, [*_advice(board, grade, figures), *flagged])


def _grade(main: Estimate, second: Estimate) -> Grade:
    if main.n < MIN_ITEMS:
        return "unknown"
    judged = [figure for figure in (main, second) if figure.value is not None and figure.n >= MIN_ITEMS]
    if any((figure.value or 0) < USABLE for figure in judged):
        return "poor"
    return "good" if all((figure.low or 0) >= GOOD for figure in judged) else "usable"


def _advice(board: Scoreboard, grade: Grade, figures: dict[str, Estimate]) -> list[str]:
    if grade == "unknown":
        return [
            _("A judgement needs {least} {sample}; there are {count}.").format(
                least=MIN_ITEMS, sample=board.sample, count=figures[board.graded[0]].n
            )
        ]
    advice = board.advise(figures)
    if grade == "poor":
        advice.append(_("Until then, rely only on decisions that were voted by several people or adjudicated."))
    return advice


def _first_step(project: Project) -> str:
    noun = project.kind.noun
    if not project.item_count:
        return _("Import some {nouns}, and have two people answer the same ones.").format(nouns=project.kind.nouns)
    if (project.overlap == 1 and not project.lean) or not project.overlap_share:
        return _(
            "Each {noun} goes to one person. In Settings, set the overlap to 2 on a share of them; a tenth is enough."
        ).format(noun=noun)
    return _("Figures appear here as soon as a second person answers a {noun}. Invite one if you work alone.").format(
        noun=noun
    )


def _flagged(records: Sequence[Record]) -> list[str]:
    names = [str(record.member) for record in records if record.flagged]
    if not names:
        return []
    listed, more = ", ".join(names[:_NAMES_SHOWN]), len(names) - _NAMES_SHOWN
    if more > 0:
        return [
            _("Gold questions flag {names} and {more} more. Their answers count unless excluded.").format(
                names=listed, more=more
            )
        ]
    return [_("Gold questions flag {names}. Their answers count unless excluded.").format(names=listed)]


def _how_often(figure: Estimate, kind: Kind) -> str:
    return ngettext(
        "{share:.0%} of the time (likely {low:.0%} to {high:.0%}, from {count:,} {noun})",
        "{share:.0%} of the time (likely {low:.0%} to {high:.0%}, from {count:,} {nouns})",
        figure.n,
    ).format(share=figure.value, low=figure.low, high=figure.high, count=figure.n, noun=kind.noun, nouns=kind.nouns)
