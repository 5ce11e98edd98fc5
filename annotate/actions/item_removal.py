"""Takes labels and items out of a project, and keeps its totals right. The caller holds `writing(project)`."""

from collections import Counter
from collections.abc import Collection

from django.db.models import F, QuerySet

from annotate.actions.answers import count_answers
from annotate.actions.bulk import update_rows
from annotate.actions.copies import keep_originals
from annotate.actions.decisions import settle
from annotate.actions.propagation import take_back
from annotate.actions.stirring import stir
from annotate.actions.tallies import untally
from annotate.models import Annotation, Decision, Item, Member, Project


def remove_annotations(project: Project, annotations: QuerySet[Annotation]) -> None:
    """Their items are settled again by the answers that remain."""
    rows = list(annotations.values_list("item", "member", "answer"))
    ids = {item for item, _, _ in rows}
    answers = Counter(member for _, member, answer in rows if answer is not None)
    untally(project, ids)
    annotations.delete()
    for member in Member.objects.filter(pk__in=answers):
        count_answers(project, member, -answers[member.pk])
    for item in Item.objects.filter(pk__in=ids).select_related("post"):
        settle(project, item)


def remove_decisions(project: Project, decisions: QuerySet[Decision]) -> None:
    """Their items are open again, and the model and fed projects hear of it."""
    ids = list(decisions.values_list("pk", flat=True))
    items = Item.objects.filter(pk__in=ids)
    simple = items.filter(annotations=None, holds=None, audit=False, withdrawn=False)
    plain = [] if project.kind.share_rule else list(simple.values_list("pk", flat=True))
    items.update(gold=False)
    Decision.objects.filter(pk__in=ids).delete()
    # What `settle` would do for these, for many at once.
    ticks = range(project.clock + 1, project.clock + len(ids) + 1)
    update_rows(Item, ids, {"changed": ticks})
    Item.objects.filter(pk__in=plain).update(state=Item.State.FRESH)
    project.clock += len(ids)
    project.decided_count -= len(plain)
    for item in items.exclude(pk__in=plain).select_related("post"):
        for follower in Item.objects.filter(decision__source=item):
            take_back(project, follower)
        settle(project, item)


def remove_items(project: Project, ids: Collection[int]) -> None:
    """With every answer to them. Fed projects keep what they took, unless they first follow `remove_decisions`."""
    remove_annotations(project, Annotation.objects.filter(item__in=ids))
    remove_decisions(project, Decision.objects.filter(pk__in=ids).exclude(method=Decision.Method.PROPAGATED))
    items = Item.objects.filter(pk__in=ids)
    rows = list(items.values_list("state", "fingerprint", "repeat", "changed"))
    stir(project, ids)
    items.delete()
    states = Counter(state for state, *_ in rows)
    project.item_count -= len(rows)
    project.decided_count -= states[Item.State.DECIDED]
    project.disputed_count -= states[Item.State.DISPUTED] + states[Item.State.ESCALATED]
    keep_originals(project, {mark for _, mark, repeat, _ in rows if not repeat})
    if any(changed for *_, changed in rows):
        Project.objects.filter(pk=project.pk).update(removals=F("removals") + 1)
