"""Works out an item's state and decision from its answers. The caller holds `writing(project)`."""

from collections.abc import Sequence

from annotate.actions.overlap import answers_wanted
from annotate.actions.tallies import retally
from annotate.kinds.base import Ballot, Opinion
from annotate.models import CHECKS, Annotation, Decision, Item, PastDecision, Project

_FOR_REVIEW = (Item.State.DISPUTED, Item.State.ESCALATED)


def settle(project: Project, item: Item) -> None:
    """Call it after anything changes an item's annotations or holds. It can safely be called again."""
    annotations = list(item.annotations.select_related("member").order_by("extra", "pk"))
    current = Decision.objects.filter(item=item).first()
    opinions = [annotation for annotation in annotations if annotation.is_opinion]
    counted = sum(not opinion.extra for opinion in opinions)
    while (missing := answers_wanted(project, item, opinions[:counted]) - counted) > 0 and counted < len(opinions):
        counted += 1

    decision, item.vacancies = None, 0
    if current and current.pinned:
        decision, state = current, Item.State.DECIDED
    elif missing > 0:
        held = item.holds.filter(expires_at__isnull=False).exclude(reason__in=CHECKS).count()
        state = Item.State.STARTED if annotations or held or item.audit else Item.State.FRESH
        item.vacancies = max(0, missing - held) if state == Item.State.STARTED else 0
    elif decision := _conclude(project, item, opinions[:counted]):
        state = Item.State.DECIDED
    else:
        state = Item.State.ESCALATED if item.state == Item.State.ESCALATED else Item.State.DISPUTED

    replace_decision(current, decision)
    project.decided_count += (state == Item.State.DECIDED) - (item.state == Item.State.DECIDED)
    project.disputed_count += (state in _FOR_REVIEW) - (item.state in _FOR_REVIEW)
    item.state, item.rank = state, None
    if annotations or decision:
        project.clock += 1
        item.changed = project.clock
        retally(project, item, annotations)
    item.save(update_fields=["state", "vacancies", "rank", "changed"])


def replace_decision(old: Decision | None, new: Decision | None) -> None:
    if old and new and (old.answer, old.method, old.reasons) == (new.answer, new.method, new.reasons):
        return
    if old:
        PastDecision.objects.create(
            item_id=old.item_id,
            answer=old.answer,
            method=old.method,
            reasons=old.reasons,
            made_by_id=old.made_by_id,
            made_at=old.made_at,
        )
    if new:
        new.save(force_insert=old is None)
    elif old:
        old.delete()


def _conclude(project: Project, item: Item, counted: Sequence[Annotation]) -> Decision | None:
    opinions = [Opinion(each.answer or {}, each.member.trust, each.member.reliability) for each in counted]
    first = opinions[0].answer
    if all(project.kind.compare(first, other.answer).identical for other in opinions[1:]):
        method = Decision.Method.AGREED if len(opinions) > 1 else Decision.Method.SINGLE
        return Decision(item=item, answer=first, method=method)
    merged = project.kind.merge(Ballot(item.post.text, opinions, project.merge_rule, lambda name: {}))
    if merged.answer is None:
        return None
    return Decision(item=item, answer=merged.answer, method=Decision.Method.VOTED, reasons=merged.reasons)
