"""What a project's models learn from."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Prefetch

from annotate.kinds.base import Answer
from annotate.models import Annotation, Project


class Labelled(NamedTuple):
    item_id: int
    text: str
    answer: Answer | None  # None when there is nothing to learn from the item, or no longer anything.


def labels_since(project: Project, clock: int) -> Iterator[Labelled]:
    """Items whose labels changed after `clock`: the decision, or else the most trusted answer that awaits one."""
    items = (
        project.items.filter(changed__gt=clock)
        .select_related("post", "decision")
        .prefetch_related(Prefetch("annotations", Annotation.objects.select_related("member")))
        .order_by("changed", "pk")
    )
    for item in items.iterator(chunk_size=500):
        opinions = [annotation for annotation in item.annotations.all() if annotation.is_opinion]
        answer: Answer | None
        if item.audit:
            answer = None
        elif hasattr(item, "decision"):
            answer = item.decision.answer
        else:
            answer = max(opinions, key=lambda opinion: opinion.member.trust).answer if opinions else None
        yield Labelled(item.pk, item.post.text, answer)
