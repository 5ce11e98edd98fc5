"""What an item's answers come to under the project's rules and rulings. Nothing here writes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from django.db.models import QuerySet
from django.utils.translation import gettext_noop

from annotate.actions.overlap import answers_wanted, anyone_left, is_doubted, least_answers
from annotate.kinds.base import Answer, Ballot, Opinion
from annotate.models import CHECKS, Annotation, Decision, Item, PastDecision, Project, Ruling
from annotate.privacy import mask
from annotate.queries.names import usual_labels
from annotate.queries.prepared import prepared

Rulings = Mapping[str, str]  # Label codes by name.


@dataclass(frozen=True)
class Outcome:
    """A decision, or a wait for more answers, or else a dispute."""

    decision: Decision | None = None
    missing: int = 0
    doubts: list[str] = field(default_factory=list)  # Why it is a dispute.


def rulings_on(project: Project, item: Item, answers: Sequence[Answer | None]) -> Rulings:
    """The rulings in force on the names in these answers."""
    names = {unit.name for answer in answers if answer for unit in project.kind.units(answer)}
    if not names:
        return {}
    # A label can be removed while no decision has it yet.
    return {name: label for name, label in _in_force(project, item.post.event_id, names) if label in project.codes}


@prepared
def _in_force(project: Project, event_id: int, names: set[str]) -> QuerySet[Ruling, tuple[str, str]]:
    rulings = Ruling.objects.filter(project=project, event=event_id, name__in=names, withdrawn_at=None)
    return rulings.values_list("name", "label")


def foresee(project: Project, item: Item, annotations: Sequence[Annotation], rulings: Rulings) -> Outcome:
    """`annotations` are all of the item's, with their members, extra ones last."""
    outcome = _weigh(project, item, annotations)
    if outcome.decision:
        return Outcome(ruled(project, outcome.decision, rulings))
    bearing = _bearing(project, [each.answer for each in annotations if each.is_opinion], rulings)
    if not bearing:
        return outcome
    # People may differ only on what a lead has since ruled. Copies, because their answers are never altered.
    copies = [copy(annotation) for annotation in annotations]
    for annotation in copies:
        annotation.answer = annotation.answer and _relabelled(project, annotation.answer, bearing)
    outcome = _weigh(project, item, copies)
    if decision := outcome.decision:
        decision.reasons, decision.unruled = decision.reasons + _sentences(project, bearing), {"answer": None}
    return outcome


def ruled(project: Project, verdict: Decision | PastDecision, rulings: Rulings) -> Decision:
    """The verdict under these rulings and no earlier ones. It must not owe its existence to a ruling."""
    plain = verdict.unruled or {"answer": verdict.answer, "reasons": verdict.reasons}
    bearing = _bearing(project, [plain["answer"]], rulings)
    return Decision(
        item_id=verdict.item_id,
        answer=_relabelled(project, plain["answer"], bearing),
        reasons=plain["reasons"] + _sentences(project, bearing),
        unruled=plain if bearing else None,
        method=verdict.method,
        made_by_id=verdict.made_by_id,
        made_at=verdict.made_at,
        source_id=getattr(verdict, "source_id", None),
    )


def _weigh(project: Project, item: Item, annotations: Sequence[Annotation]) -> Outcome:
    opinions = [annotation for annotation in annotations if annotation.is_opinion]
    counted = sum(not opinion.extra for opinion in opinions)
    while (missing := answers_wanted(project, item, opinions[:counted]) - counted) > 0 and counted < len(opinions):
        counted += 1
    if missing <= 0:
        return _conclude(project, item, opinions[:counted])
    # One person alone may be early rather than short of colleagues.
    met = sum(each.reason not in CHECKS and not each.member.excluded for each in annotations)
    if met < 2 or anyone_left(project, item, annotations) or item.holds.filter(expires_at__isnull=False).exists():
        return Outcome(missing=missing)

    short = gettext_noop("It needed another answer, and nobody in the team was left to ask.")
    if len(opinions) < 2 or all(is_doubted(opinion.member) for opinion in opinions):
        return Outcome(doubts=[short])
    outcome = _conclude(project, item, opinions)
    if outcome.decision:
        outcome.decision.reasons.append(short)
    return outcome if outcome.decision else replace(outcome, doubts=[*outcome.doubts, short])


def _conclude(project: Project, item: Item, counted: Sequence[Annotation]) -> Outcome:
    kind = project.kind
    opinions = [Opinion(each.answer or {}, each.member.trust, each.member.reliability) for each in counted]
    if kind.confidence and (lowest := min(kind.confidence(each.answer) for each in opinions)) < project.min_confidence:
        return Outcome(
            doubts=[
                gettext_noop("An answer has confidence {lowest}, and this project asks for {min_confidence}.").format(
                    lowest=lowest, min_confidence=project.min_confidence
                )
            ]
        )
    if len(opinions) == 1:
        trusted = project.lean and least_answers(project, item) > 1
        reasons = [gettext_noop("Someone with proven trust agreed with the model's suggestion.")] if trusted else []
        return Outcome(Decision(item=item, answer=opinions[0].answer, method=Decision.Method.SINGLE, reasons=reasons))

    def usual(name: str) -> Counter[str]:
        here = Counter(unit.label for each in opinions for unit in kind.units(each.answer) if unit.name == name)
        return here + Counter(usual_labels(project, item.post.event_id, name, apart_from=item))

    # Masked whatever the project shows today, because reasons quote the post and are kept.
    merged = kind.merge(Ballot(mask(item.post.text), opinions, project.merge_rule, project.label_names, usual))
    if merged.answer is None:
        return Outcome(doubts=merged.reasons)
    agreed = all(kind.compare(merged.answer, opinion.answer).identical for opinion in opinions)
    method = Decision.Method.AGREED if agreed else Decision.Method.VOTED
    return Outcome(Decision(item=item, answer=merged.answer, method=method, reasons=merged.reasons))


def _bearing(project: Project, answers: Sequence[Answer | None], rulings: Rulings) -> Rulings:
    """The rulings that would change any of the answers."""
    return {
        name: label
        for name, label in sorted(rulings.items())
        if any(answer and project.kind.relabel(answer, name, label) != answer for answer in answers)
    }


def _relabelled(project: Project, answer: Answer, rulings: Rulings) -> Answer:
    for name, label in rulings.items():
        answer = project.kind.relabel(answer, name, label)
    return answer


def _sentences(project: Project, rulings: Rulings) -> list[str]:
    return [
        gettext_noop("A lead ruled that “{name}” is {label} throughout the event.").format(
            name=f"\u2068{name}\u2069", label=project.label_names.get(label, label)
        )
        for name, label in rulings.items()
    ]
