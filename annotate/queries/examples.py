"""What a project's models learn from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q
from more_itertools import chunked

from annotate.kinds.base import Answer
from annotate.models import Annotation, Decision, Project
from annotate.queries.asking import questions_of
from learning.protocol import Question

_BATCH = 500


class Labelled(NamedTuple):
    item_id: int
    question: Question
    answer: Answer | None  # None when there is nothing to learn from the item, or no longer anything.


def labels_since(project: Project, clock: int) -> Iterator[Labelled]:
    """Items whose labels changed after `clock`: the decision, or else the most trusted answer that awaits one.

    An audit item teaches nothing, and nor does a decision that only follows another's. Their questions are empty.
    """
    changed = project.items.filter(changed__gt=clock).order_by("changed", "pk")
    rows = list(changed.values_list("pk", "audit", "decision__method"))
    for batch in chunked(rows, _BATCH):
        answers = _answers([pk for pk, audit, method in batch if not audit and method != Decision.Method.PROPAGATED])
        questions = questions_of(project, list(answers))
        for pk, _, _ in batch:
            yield Labelled(pk, questions[pk], answers[pk]) if pk in questions else Labelled(pk, "", None)


def _answers(ids: Sequence[int]) -> dict[int, Answer]:
    decided = dict(Decision.objects.filter(item__in=ids).values_list("item", "answer"))
    opinions = defaultdict(list)
    awaiting = Annotation.objects.filter(item__in=set(ids) - set(decided)).select_related("member").order_by("pk")
    for annotation in awaiting:
        if annotation.is_opinion:
            opinions[annotation.item_id].append(annotation)
    return decided | {pk: max(given, key=lambda one: one.member.trust).answer or {} for pk, given in opinions.items()}


def labelled_posts(project: Project) -> tuple[set[str], set[str]]:
    """The ids and the texts of the posts that have an answer or a decision."""
    labelled = project.items.filter(Q(decision__isnull=False) | Q(annotations__answer__isnull=False))
    rows = list(labelled.values_list("post__external_id", "post__text"))
    return {external_id for external_id, _ in rows}, {text for _, text in rows}
