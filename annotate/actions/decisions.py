"""Keeps an item's state and decision in step with its answers. The caller holds `writing(project)`."""

from collections.abc import Callable, Sequence

from django.db.models import QuerySet

from annotate.actions.bulk import insert_row, update_row
from annotate.actions.items import add_mentions
from annotate.actions.locking import writing
from annotate.actions.outcomes import Outcome, foresee, ruled, rulings_on
from annotate.actions.pins import follow_pins
from annotate.actions.propagation import reconsider
from annotate.actions.reliability import refit_when_stale
from annotate.actions.tallies import retally
from annotate.models import CHECKS, Annotation, Decision, Item, PastDecision, Project
from annotate.queries.holds import live_reasons
from annotate.queries.prepared import prepared, prepared_first, reread

BATCH = 25  # Items settled under one hold of the lock, while answers wait.
_FOR_REVIEW = (Item.State.DISPUTED, Item.State.ESCALATED)


def settle(project: Project, item: Item) -> None:
    """Call it after anything changes an item's annotations or holds. It can safely be called again."""
    if project.kind.share_rule:
        reread(item, "state")  # Settling a namesake may have changed it since the caller read it.
    current = _decision_on(item)
    settle_around(project, item, current, current if current and _stands(current) else None)


def settle_around(
    project: Project,
    item: Item,
    current: Decision | None,
    standing: Decision | PastDecision | None,
    *,
    escalated: bool | None = None,
) -> None:
    """Puts `standing` in the place of the `current` decision, or else whatever the answers come to.

    An escalated item stays so, unless `escalated` says otherwise, until a decision stands.
    """
    annotations = annotations_of(item)
    if escalated is None:
        escalated = item.state == Item.State.ESCALATED
    if standing:
        outcome = Outcome(ruled(project, standing, rulings_on(project, item, [standing.answer])))
    elif escalated:
        outcome = Outcome()
    else:
        rulings = rulings_on(project, item, [each.answer for each in annotations])
        outcome = foresee(project, item, annotations, rulings)

    had, item.vacancies = item.vacancies, 0
    if outcome.decision:
        state = Item.State.DECIDED
    elif outcome.missing:
        held = sum(reason not in CHECKS for reason in live_reasons(item))
        state = Item.State.STARTED if annotations or held or item.audit or item.withdrawn else Item.State.FRESH
        item.vacancies = max(0, outcome.missing - held) if state == Item.State.STARTED and not item.withdrawn else 0
    else:
        state = Item.State.ESCALATED if escalated else Item.State.DISPUTED

    replaced = replace_decision(current, outcome.decision)
    project.decided_count += (state == Item.State.DECIDED) - (item.state == Item.State.DECIDED)
    project.disputed_count += (state in _FOR_REVIEW) - (item.state in _FOR_REVIEW)
    item.state, item.rank = state, None
    if annotations or outcome.decision or current:
        project.clock += 1
        item.changed = project.clock
        retally(project, item, annotations)
        refit_when_stale(project, annotations)
    # Whoever has `passed` it must look again. An answer to a hold opens nothing, so the item keeps its place.
    if opening := item.vacancies > had:
        item.opened = project.clock
    update_row(item, "state", "vacancies", "rank", "changed", *["opened"] * opening)
    if project.kind.share_rule:
        reconsider(project, item, replaced=replaced)
    if project.kind.uses_places and replaced:
        follow_pins(project, current, outcome.decision)
    # Where a feed marked the item, mentions that it missed go back there, and arrive once a reviewer has taken them.
    if (rule := project.kind.feed_rule) and replaced and outcome.decision and not item.fed:
        missed = [fix.new for fix in rule.fixes(outcome.decision.answer, item.span) if fix.old is None]
        if missed:
            add_mentions(project, {item.post: missed})


def settle_each(project: Project, ids: Sequence[int], step: Callable[[Project, Item], None]) -> None:
    """Takes the lock, for a batch of items."""
    with writing(project) as locked:
        for item in Item.objects.filter(pk__in=ids).select_related("post"):
            step(locked, item)


def annotations_of(item: Item) -> Sequence[Annotation]:
    annotations = _annotations(item)
    for annotation in annotations:
        annotation.item = item
    return annotations


def replace_decision(old: Decision | None, new: Decision | None) -> bool:
    """Returns whether anything changed."""
    if old is new is None or (old and new and _substance(old) == _substance(new)):
        return False
    if old:
        PastDecision.objects.create(
            item_id=old.item_id,
            answer=old.answer,
            method=old.method,
            reasons=old.reasons,
            unruled=old.unruled,
            made_by_id=old.made_by_id,
            made_at=old.made_at,
        )
    if new and old:
        new.save()
    elif new:
        insert_row(new)
    elif old:
        old.delete()
    return True


@prepared_first
def _decision_on(item: Item) -> QuerySet[Decision]:
    return Decision.objects.filter(item=item)


@prepared
def _annotations(item: Item) -> QuerySet[Annotation]:
    return Annotation.objects.filter(item=item).select_related("member").order_by("extra", "pk")


def _stands(decision: Decision) -> bool:
    """A propagated decision gives way to the answer of someone whose hold had lapsed."""
    if decision.method == Decision.Method.PROPAGATED:
        return not any(annotation.is_opinion for annotation in annotations_of(decision.item))
    return decision.pinned


def _substance(decision: Decision) -> tuple[object, ...]:
    return decision.answer, decision.method, decision.reasons, decision.unruled, decision.made_by_id
