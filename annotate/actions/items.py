"""Puts posts before a project as items. The caller holds `writing(project)`."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, cast

from django.db.models import F, QuerySet

from annotate.actions.bulk import insert_rows
from annotate.actions.copies import with_media
from annotate.actions.dice import dice
from annotate.actions.propagation import offer_to_newcomers
from annotate.folding import fingerprint, name_fingerprint
from annotate.kinds.base import Subject
from annotate.kinds.mentions.comparison import name_of
from annotate.kinds.mentions.spans import Span
from annotate.models import Item, Post, Project
from annotate.queries.prepared import among, prepared, prepared_first

_MOST_ALIKE = 2000  # Reading so many costs about what a query for each of a batch's fingerprints does.


def add_items(project: Project, posts: Sequence[Post]) -> dict[int, Item]:
    """Makes the items that the project lacks for a batch of saved posts. Returns every post's item, by post id."""
    prints = {post.pk: fingerprint(post.folded) for post in posts}
    insert_items(project, prints)
    return {item.post_id: item for item in items_of(project, prints)}


def insert_items(project: Project, prints: Mapping[int, int], key: str = "") -> int:
    """Makes the items that the project lacks, given each post's fingerprint by its id. Returns how many."""
    present = set(_posts_with_items(project.pk, list(prints)))
    new = with_media(project, {post_id: mark for post_id, mark in prints.items() if post_id not in present})
    _insert(project, {"post": list(new), "key": [key] * len(new), "fingerprint": list(new.values())})
    return len(new)


def add_mentions(
    project: Project, subjects: Mapping[Post, Sequence[Subject]], *, fed: bool = False
) -> dict[int, list[Item]]:
    """Makes the items that the project lacks for saved posts' mentions.

    Returns each post's items by post id, in the order of its subjects. A span given twice is two items.
    """
    keys = {post: _keys(spans) for post, spans in subjects.items()}
    post_ids = [post.pk for post in subjects]
    present = set(items_of(project, post_ids).values_list("post", "key"))
    new = [
        (post, key, span)
        for post, spans in subjects.items()
        for key, span in zip(keys[post], spans, strict=True)
        if (post.pk, key) not in present
    ]
    columns: dict[str, Sequence[Any]] = {
        "post": [post.pk for post, _, _ in new],
        "key": [key for _, key, _ in new],
        "subject": [{name: span[name] for name in Span.__annotations__} for _, _, span in new],
        "fingerprint": [fingerprint_of(post, span) for post, _, span in new],
    }
    _insert(project, columns, fed=fed)
    offer_to_newcomers(project, set(columns["fingerprint"]))
    items = {(item.post_id, item.key): item for item in items_of(project, post_ids)}
    return {post.pk: [items[post.pk, key] for key in keys[post]] for post in subjects}


def key_of(subject: Subject) -> str:
    return f"{subject['start']}:{subject['end']}"


def fingerprint_of(post: Post, subject: Subject) -> int:
    return name_fingerprint(post.event_id, name_of(cast(Span, subject)))


def items_of(project: Project, post_ids: Collection[int]) -> QuerySet[Item]:
    return _owned(project.pk).filter(post__in=among(post_ids))


def _owned(project_id: int) -> QuerySet[Item]:
    # The sum keeps SQLite from choosing the project's index, by which it would read every item.
    return Item.objects.alias(owner=F("project") + 0).filter(owner=project_id)


def _keys(spans: Sequence[Subject]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for offsets in map(key_of, spans):
        keys.append(f"{offsets}:{seen[offsets]}" if seen[offsets] else offsets)
        seen[offsets] += 1
    return keys


@prepared
def _posts_with_items(project_id: int, post_ids: list[int]) -> QuerySet[Item, int]:
    return _owned(project_id).filter(post__in=post_ids).values_list("post", flat=True)


def _originals(project: Project, prints: set[int]) -> set[int]:
    """The fingerprints that have one. A common name or a much retweeted post has too many copies to read each time."""
    alike = _alike(project, prints)
    if len(alike) < _MOST_ALIKE:
        return {mark for mark, repeat in alike if not repeat}
    return {mark for mark in prints if _original(project, mark)}


@prepared
def _alike(project: Project, prints: set[int]) -> QuerySet[Item, tuple[int, bool]]:
    return Item.objects.filter(project=project, fingerprint__in=prints).values_list("fingerprint", "repeat")[
        :_MOST_ALIKE
    ]


@prepared_first
def _original(project: Project, mark: int) -> QuerySet[Item, int]:
    return Item.objects.filter(project=project, fingerprint=mark, repeat=False).values_list("pk", flat=True)


def _insert(project: Project, columns: Mapping[str, Sequence[Any]], *, fed: bool = False) -> None:
    prints = columns["fingerprint"]
    seen = _originals(project, set(prints))
    repeats = []
    for mark in prints:
        repeats.append(mark in seen)
        seen.add(mark)
    draws = [dice.random() for _ in prints]
    insert_rows(Item, {**columns, "repeat": repeats, "draw": draws}, project=project.pk, fed=fed)
    project.item_count += len(prints)
