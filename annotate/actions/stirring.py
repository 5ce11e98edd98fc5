"""Tells the maps that someone is watching of changes that tick no clock."""

from collections.abc import Collection

from annotate.models import Item, Project
from annotate.queries.crisis_map.following import awake_lenses


def stir(project: Project, items: Collection[int]) -> None:
    """For a batch of items with new suggestions or silver, or about to be deleted. Under `writing(project)`."""
    if items and awake_lenses(project).exists():
        project.stirrings.create(posts=list(Item.objects.filter(pk__in=items).values_list("post", flat=True)))
