"""Stores a batch of a file's labels, and never over a person's work. The caller holds `writing(project)`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.utils.translation import gettext_noop

from annotate.actions.answers import count_answers
from annotate.actions.bulk import insert_rows, update_rows
from annotate.actions.decisions import settle
from annotate.actions.import_posts import Arrival
from annotate.actions.items import items_of
from annotate.actions.propagation import take_back
from annotate.formats.records import Record, printable
from annotate.kinds.base import Answer
from annotate.models import Annotation, Decision, Import, Item, Member, Project, Reason, Revision, Role

_OPEN = (Item.State.FRESH, Item.State.STARTED)


class _Label(NamedTuple):
    record: Record
    what: str  # The item, as a note calls it.
    item: int
    state: str
    answer: Answer
    propagated: bool = False  # As the file says.


def store_decisions(project: Project, report: Import, arrivals: Sequence[Arrival]) -> None:
    """Makes an `imported` decision of each label that names no annotator."""
    if not any(each.record.answer is not None or each.parts for each in arrivals):
        return
    labels = list(_labels(project, arrivals))
    touched = [label.item for label in labels if label.state != Item.State.FRESH]
    # Somebody read the file's label, and nobody read a propagated one.
    read = [label.item for label in labels if label.state == Item.State.DECIDED and not label.propagated]
    for item in Item.objects.filter(pk__in=read, decision__method=Decision.Method.PROPAGATED):
        take_back(project, item)
    # A ruling may since have retyped a decision that came from this very file.
    existing = Decision.objects.filter(item__in=touched).values_list("item", "answer", "unruled")
    decided = {pk: (unruled or {}).get("answer") or answer for pk, answer, unruled in existing}
    answered = set(Annotation.objects.filter(item__in=touched, answer__isnull=False).values_list("item", flat=True))

    new: dict[int, Answer] = {}
    tidy = project.kind.tidy
    for record, what, pk, _, answer, _ in labels:
        if pk in decided:
            if answer != decided[pk] and not project.kind.compare(tidy(answer), tidy(decided[pk])).identical:
                record.notes.append(
                    gettext_noop("The {what} is already decided otherwise, so its labels were left out.").format(
                        what=what
                    )
                )
        elif pk in answered:
            record.notes.append(
                gettext_noop("Someone has already answered the {what}, so its labels were left out.").format(what=what)
            )
        else:
            decided[pk] = new[pk] = answer
    insert_rows(Decision, {"item": list(new), "answer": list(new.values())}, method=Decision.Method.IMPORTED)
    report.decisions += len(new)

    special = (new.keys() & touched) | _under_rulings(project, report, new)
    for item in Item.objects.filter(pk__in=special).select_related("post"):
        settle(project, item)
    _settle_untouched(project, sorted(new.keys() - special))


def _labels(project: Project, arrivals: Sequence[Arrival]) -> Iterator[_Label]:
    items = items_of(project, [each.post_id for each in arrivals if each.record.answer is not None])
    found = {post_id: (pk, state) for post_id, pk, state in items.values_list("post", "pk", "state")}
    for each in arrivals:
        if each.record.answer is not None:
            yield _Label(each.record, str(project.kind.noun), *found[each.post_id], each.record.answer)
        for part, item in each.parts:
            if part.answer is not None:
                what = printable(gettext_noop("mention “{text}”").format(text=part.subject["text"]))
                yield _Label(each.record, what, item.pk, item.state, part.answer, part.propagated)


def _under_rulings(project: Project, report: Import, answers: Mapping[int, Answer]) -> set[int]:
    """The items whose answer gives a name another label than a reviewer has ruled for the event."""
    rulings = dict(project.rulings.filter(event=report.event_id, withdrawn_at=None).values_list("name", "label"))
    return {
        pk
        for pk, answer in answers.items()
        if rulings and any(rulings.get(unit.name, unit.label) != unit.label for unit in project.kind.units(answer))
    }


def _settle_untouched(project: Project, ids: Sequence[int]) -> None:
    """What `settle` does for a fresh item that has just been given a pinned decision, for many at once."""
    count = len(ids)
    ticks = range(project.clock + 1, project.clock + count + 1)
    update_rows(Item, ids, {"changed": ticks, "state": [Item.State.DECIDED.value] * count, "rank": [None] * count})
    project.clock += count
    project.decided_count += count


def store_annotations(project: Project, report: Import, arrivals: Sequence[Arrival]) -> None:
    """Makes an annotation of each answer that names its annotator."""
    if not (signed := [each for each in arrivals if each.record.signed]):
        return
    items = {item.post_id: item for item in items_of(project, [each.post_id for each in signed]).select_related("post")}
    names = dict.fromkeys(answer.annotator for each in signed for answer in each.record.signed)
    members = {name: _stand_in(project, name) for name in names}
    for each in signed:
        report.annotations += _annotate(project, items[each.post_id], each.record, members)


def _annotate(project: Project, item: Item, record: Record, members: dict[str, Member]) -> int:
    earlier = dict(item.annotations.values_list("member", "answer"))
    new = []
    for name, given, seconds in record.signed:
        member = members[name]
        answer = None if given is None else project.kind.tidy(given)
        if member.pk not in earlier:
            extra = answer is not None and item.state not in _OPEN
            new.append(
                Annotation(
                    item=item, member=member, answer=answer, seconds=seconds, extra=extra, reason=Reason.IMPORTED
                )
            )
            count_answers(project, member, int(answer is not None))
        elif earlier[member.pk] != answer:
            record.notes.append(
                printable(
                    gettext_noop("Annotator {name} already has another answer here, which was kept.").format(name=name)
                )
            )
    if new:
        Annotation.objects.bulk_create(new)
        Revision.objects.bulk_create(
            Revision(annotation=each, key="import", number=1, answer=each.answer) for each in new
        )
        settle(project, item)
    return len(new)


def stand_in_name(project: Project, name: str) -> str:
    """Nobody can register a user name that holds a colon."""
    return f"imported:{project.pk}:{name}"


def _stand_in(project: Project, name: str) -> Member:
    """The member who stands for an annotator in a file."""
    username = stand_in_name(project, name)
    if member := project.members.filter(user__username=username).first():
        return member
    shown = f"Annotator {name}" if name.isdigit() else name
    user = User.objects.create(username=username, first_name=shown, is_active=False, password=make_password(None))
    return Member.objects.create(project=project, user=user, role=Role.ANNOTATOR, active=False)
