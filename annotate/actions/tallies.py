"""Keeps the dashboard's running counts in step with answers. The caller holds `writing(project)`."""

from collections.abc import Sequence

from annotate.models import Annotation, Item, Project


def retally(project: Project, item: Item, annotations: Sequence[Annotation]) -> None:
    """Replaces what the item adds to the counts, given all of its annotations."""
