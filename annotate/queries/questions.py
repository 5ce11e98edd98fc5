"""Items, as a learner is given them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count

from annotate.models import Item, Project
from learning.protocol import Excerpt, Question


def questions_of(project: Project, ids: Sequence[int]) -> dict[int, Question]:
    """In the order of `ids`, without any item that has since been removed."""
    columns = ("pk", "post", "post__text", "post__event__name", "subject", "fingerprint")
    rows = list(Item.objects.filter(pk__in=ids).values_list(*columns))
    siblings = _subjects(project, [post for _, post, _, _, subject, _ in rows if subject])
    found = {
        pk: Excerpt(text, event, subject, fingerprint, siblings[post]) if subject else text
        for pk, post, text, event, subject, fingerprint in rows
    }
    return {pk: found[pk] for pk in ids if pk in found}


def subjects_after(project: Project, item_id: int, event: str | None = None) -> Iterator[tuple[int, Excerpt]]:
    """Later items with their ids, oldest first, and without their posts."""
    items = project.items.filter(pk__gt=item_id, subject__isnull=False).order_by("pk")
    if event is not None:
        items = items.filter(post__event__name=event)
    for pk, name, subject, fingerprint in items.values_list("pk", "post__event__name", "subject", "fingerprint"):
        yield pk, Excerpt("", name, subject or {}, fingerprint)


def fresh_counts(project: Project) -> dict[int, int]:
    """How many items that nobody has started have each fingerprint."""
    return dict(project.items.filter(state=Item.State.FRESH).values_list("fingerprint").annotate(Count("pk")))


def _subjects(project: Project, post_ids: Sequence[int]) -> dict[int, list[Any]]:
    subjects = defaultdict(list)
    # Asked for by project too, SQLite would read all of the project's items.
    items = Item.objects.filter(post__in=set(post_ids), withdrawn=False).order_by("pk")
    for project_id, post_id, subject in items.values_list("project", "post", "subject"):
        if project_id == project.pk:
            subjects[post_id].append(subject)
    return subjects
