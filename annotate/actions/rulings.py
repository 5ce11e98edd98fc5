"""Settles a name's label across an event. A ruling changes decisions, and never anyone's annotation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Prefetch, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.actions.decisions import BATCH, settle_around, settle_each
from annotate.actions.locking import writing
from annotate.actions.outcomes import foresee
from annotate.actions.trust import score_again
from annotate.errors import Refused
from annotate.folding import fold
from annotate.jobs.scheduling import enqueue
from annotate.kinds.base import Answer
from annotate.models import Annotation, Decision, Event, Item, Project, Queue, Role, Ruling
from annotate.queries.access import Actor, authorise
from annotate.queries.searching import with_words

EXAMPLES = 10
_CHUNK = 500


class Example(NamedTuple):
    item: Item
    before: Answer | None
    after: Answer
    keys: set[str]  # Of the units that bear the name.


@dataclass
class Effect:
    count: int = 0
    examples: list[Example] = field(default_factory=list)


@dataclass
class Preview:
    changed: Effect = field(default_factory=Effect)  # Decisions that give the name another label.
    settled: Effect = field(default_factory=Effect)  # Posts on which people differ in nothing else that matters.
    pinned: int = 0  # Of the changed decisions, those adjudicated or imported.
    gold: int = 0  # Of those, keys to gold questions.
    unsettled: int = 0  # Posts on which people differ in more.


def preview(actor: Actor, project: Project, event: Event, name: str, label: str) -> Preview:
    """What `rule` would do now. It takes no lock."""
    authorise(actor, project, Role.LEAD)
    _check(project, name, label)
    found = Preview()

    def example(item: Item, before: Answer | None, after: Answer) -> Example:
        return Example(item, before, after, {unit.key for unit in project.kind.units(after) if unit.name == name})

    changed = _decided_otherwise(project, event.pk, name, label)
    found.changed.count = len(changed)
    found.pinned, found.gold = sum(row.pinned for row in changed), sum(row.gold for row in changed)
    for item in _loaded([row.item_id for row in changed[:EXAMPLES]]):
        before = item.decision.answer
        found.changed.examples.append(example(item, before, project.kind.relabel(before, name, label)))

    in_force = project.rulings.filter(event=event, withdrawn_at=None).values_list("name", "label")
    rulings = dict(in_force) | {name: label}
    for item in _loaded(_answered_otherwise(project, event.pk, name, label)):
        if decision := foresee(project, item, list(item.annotations.all()), rulings).decision:
            found.settled.count += 1
            if len(found.settled.examples) < EXAMPLES:
                found.settled.examples.append(example(item, None, decision.answer))
        else:
            found.unsettled += item.state == Item.State.DISPUTED
    return found


def rule(actor: Actor, project: Project, event: Event, name: str, label: str) -> Ruling:
    """Replaces any earlier ruling on the name. Beyond the first few, decisions follow in the background."""
    lead = authorise(actor, project, Role.LEAD)
    with writing(project) as locked:
        _check(locked, name, label)
        locked.rulings.filter(event=event, name=name, withdrawn_at=None).update(withdrawn_at=timezone.now())
        ruling = locked.rulings.create(event=event, name=name, label=label, made_by=lead)
        enqueue(locked, "ruling", Queue.HEAVY, str(ruling.pk))
    settle_each(project, out_of_step(ruling)[:BATCH], follow_rulings)
    return ruling


def withdraw(actor: Actor, ruling: Ruling) -> None:
    """Gives every decision back what it would be without the ruling."""
    authorise(actor, ruling.project, Role.LEAD)
    with writing(ruling.project) as project:
        if not project.rulings.filter(pk=ruling.pk, withdrawn_at=None).update(withdrawn_at=timezone.now()):
            raise Refused(_("That ruling has already been withdrawn or replaced."))
        enqueue(project, "ruling", Queue.HEAVY, str(ruling.pk))
    settle_each(ruling.project, out_of_step(ruling)[:BATCH], follow_rulings)


def out_of_step(ruling: Ruling) -> list[int]:
    """The items to look at again now that this ruling has come or gone."""
    project, event_id, name = ruling.project, ruling.event_id, ruling.name
    in_force = project.rulings.filter(event=event_id, name=name, withdrawn_at=None).first()
    label = in_force.label if in_force else None
    changed = [row.item_id for row in _decided_otherwise(project, event_id, name, label)] if label else []
    decided = _naming(project, event_id, name).filter(state=Item.State.DECIDED)
    ruled_before = decided.filter(decision__unruled__isnull=False).values_list("pk", flat=True)
    return list(dict.fromkeys([*changed, *_answered_otherwise(project, event_id, name, label), *ruled_before]))


def follow_rulings(project: Project, item: Item) -> None:
    """Like `settle`, but takes no new vote, which a change of trust since could turn. Under `writing(project)`."""
    current = Decision.objects.filter(item=item).first()
    owed_to_a_ruling = current and current.unruled and current.unruled["answer"] is None
    settle_around(project, item, current, None if owed_to_a_ruling else current)
    if item.gold:
        item.refresh_from_db()
        score_again(project, item)


class _Decided(NamedTuple):
    item_id: int
    pinned: bool
    gold: bool


def _decided_otherwise(project: Project, event_id: int, name: str, label: str) -> list[_Decided]:
    decided = _naming(project, event_id, name).filter(state=Item.State.DECIDED).order_by("pk")
    return [
        _Decided(pk, Decision(method=method).pinned, gold)
        for pk, gold, method, answer in decided.values_list("pk", "gold", "decision__method", "decision__answer")
        if _labels_otherwise(project, answer, name, label)
    ]


def _answered_otherwise(project: Project, event_id: int, name: str, label: str | None) -> list[int]:
    """Undecided items on which someone gave the name another label. Escalated ones stay with their expert."""
    undecided = _naming(project, event_id, name).filter(state__in=[Item.State.STARTED, Item.State.DISPUTED])
    answers = Annotation.objects.filter(item__in=undecided).values_list("item", "answer")
    return sorted({pk for pk, answer in answers if _labels_otherwise(project, answer, name, label)})


def _labels_otherwise(project: Project, answer: Answer | None, name: str, label: str | None) -> bool:
    return answer is not None and any(unit.name == name and unit.label != label for unit in project.kind.units(answer))


def _naming(project: Project, event_id: int, name: str) -> QuerySet[Item]:
    """Every item of the event that could have the name, and some that do not."""
    return with_words(project.items.filter(post__event=event_id), name.split()[:8])


def _loaded(ids: Sequence[int]) -> Iterator[Item]:
    answers = Prefetch("annotations", Annotation.objects.select_related("member").order_by("extra", "pk"))
    items = Item.objects.select_related("post", "decision").prefetch_related(answers).order_by("pk")
    for batch in chunked(ids, _CHUNK):
        yield from items.filter(pk__in=batch)


def _check(project: Project, name: str, label: str) -> None:
    if not project.kind.named:
        if project.kind.share_rule:
            raise Refused(_("This project has no rulings. Settle one mention of the name, and share its answer."))
        raise Refused(_("This project has no rulings."))
    if not name.strip() or fold(name) != name:
        raise Refused(_("Choose the name on the Agreement page or in a dispute, which spell it as rulings do."))
    if label not in project.codes:
        raise Refused(
            _("Unknown label {label!r}. This project has: {codes}.").format(label=label, codes=", ".join(project.codes))
        )
