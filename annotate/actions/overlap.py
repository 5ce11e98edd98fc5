"""How many people an item needs."""

from collections.abc import Sequence

from annotate.models import Annotation, Item, Project


def answers_wanted(project: Project, item: Item, opinions: Sequence[Annotation]) -> int:
    # The draw's later digits, because its first ones order the queue.
    in_share = item.draw * 1e6 % 1 < project.overlap_share
    return project.overlap if in_share else 1
