"""Puts posts before a project as items. The caller holds `writing(project)`."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import F, QuerySet

from annotate.actions.bulk import insert_rows
from annotate.actions.dice import dice
from annotate.folding import fingerprint
from annotate.models import Item, Post, Project


def add_items(project: Project, posts: Sequence[Post]) -> dict[int, Item]:
    """Makes the items that the project lacks for a batch of saved posts. Returns every post's item, by post id."""
    prints = {post.pk: fingerprint(post.folded) for post in posts}
    insert_items(project, prints)
    return {item.post_id: item for item in items_of(project, prints)}


def insert_items(project: Project, prints: Mapping[int, int]) -> int:
    """Makes the items that the project lacks, given each post's fingerprint by its id. Returns how many."""
    present = set(items_of(project, prints).values_list("post", flat=True))
    new = {post_id: mark for post_id, mark in prints.items() if post_id not in present}
    originals = project.items.filter(fingerprint__in=set(new.values()), repeat=False)
    seen = set(originals.values_list("fingerprint", flat=True))
    repeats = []
    for mark in new.values():
        repeats.append(mark in seen)
        seen.add(mark)
    draws = [dice.random() for _ in new]
    columns = {"post": list(new), "fingerprint": list(new.values()), "repeat": repeats, "draw": draws}
    insert_rows(Item, columns, project=project.pk)  # type: ignore[arg-type]
    project.item_count += len(new)
    return len(new)


def items_of(project: Project, post_ids: Collection[int]) -> QuerySet[Item]:
    # The sum keeps SQLite from choosing the project's index, by which it would read every item.
    return Item.objects.alias(owner=F("project") + 0).filter(post__in=list(post_ids), owner=project.pk)
