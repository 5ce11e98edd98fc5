"""One part of a post, such as a mention."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import Count

from annotate.folding import name_fingerprint
from annotate.formats.records import Record
from annotate.kinds.mentions.comparison import name_of
from annotate.models import NAMED, Item, Project
from annotate.queries.asking import Asked, Origin
from annotate.queries.prepared import among
from learning.protocol import Excerpt

_MOST_NAMED = 10_000  # In one query.


def of_items(project: Project, ids: Sequence[int]) -> dict[int, Excerpt]:
    columns = ("pk", "post", "post__text", "post__event__name", "subject", "fingerprint")
    rows = list(Item.objects.filter(pk__in=ids).values_list(*columns))
    siblings = _subjects(project, [post for _, post, *_ in rows])
    return {
        pk: Excerpt(text, event, subject or {}, fingerprint, siblings[post])
        for pk, post, text, event, subject, fingerprint in rows
    }


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    return (Asked(record, excerpts_of(record, origin.event)) for record in records)


def excerpts_of(post: Record, event: str) -> list[Excerpt]:
    """One for each of its parts. They hold nothing of the parts' answers."""
    subjects = [part.subject for part in post.parts]
    return [
        Excerpt(post.text, event, subject, name_fingerprint(0, name_of(subject)), subjects)  # type: ignore[arg-type]
        for subject in subjects
    ]


def subjects_after(project: Project, item_id: int, event: str | None = None) -> Iterator[tuple[int, Excerpt]]:
    """Later items with their ids, oldest first, and without their posts."""
    items = project.items.filter(pk__gt=item_id, subject__isnull=False).order_by("pk")
    if event is not None:
        items = items.filter(post__event__name=event)
    for pk, name, subject, fingerprint in items.values_list("pk", "post__event__name", "subject", "fingerprint"):
        yield pk, Excerpt("", name, subject or {}, fingerprint)


def fresh_counts(project: Project, since: tuple[int, int] | None = None) -> dict[int, int]:
    """How many items that nobody has started have each fingerprint.

    Given a clock and an item's id, only for the fingerprints of the items that have changed or come since then.
    """
    fresh, counts = project.items.filter(NAMED, state=Item.State.FRESH), {}
    if since:
        prints = project.items.values_list("fingerprint", flat=True)
        counts = dict.fromkeys([*prints.filter(changed__gt=since[0]), *prints.filter(pk__gt=since[1])], 0)
        if len(counts) <= _MOST_NAMED:
            fresh = fresh.filter(fingerprint__in=among(counts))
    return counts | dict(fresh.values_list("fingerprint").annotate(Count("pk")))


def _subjects(project: Project, post_ids: Sequence[int]) -> dict[int, list[Any]]:
    subjects = defaultdict(list)
    # Asked for by project too, SQLite would read all of the project's items.
    items = Item.objects.filter(post__in=set(post_ids), withdrawn=False).order_by("pk")
    for project_id, post_id, subject in items.values_list("project", "post", "subject"):
        if project_id == project.pk:
            subjects[post_id].append(subject)
    return subjects
