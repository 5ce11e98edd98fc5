"""Puts posts before a project as items. The caller holds `writing(project)`."""

from collections.abc import Sequence

from annotate.actions.dice import dice
from annotate.folding import fingerprint
from annotate.models import Item, Post, Project


def add_items(project: Project, posts: Sequence[Post]) -> dict[int, Item]:
    """Makes the items that the project lacks for a batch of saved posts. Returns every post's item, by post id."""
    items = {item.post_id: item for item in Item.objects.filter(post__in=posts) if item.project_id == project.pk}
    prints = {post.pk: fingerprint(post.folded) for post in posts if post.pk not in items}
    originals = project.items.filter(fingerprint__in=set(prints.values()), repeat=False)
    seen = set(originals.values_list("fingerprint", flat=True))
    new = []
    for post_id, mark in prints.items():
        new.append(Item(project=project, post_id=post_id, draw=dice.random(), fingerprint=mark, repeat=mark in seen))
        seen.add(mark)
    Item.objects.bulk_create(new)
    project.item_count += len(new)
    return items | {item.post_id: item for item in new}
