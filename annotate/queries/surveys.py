"""Stands a few thousand items in for a large project, so that a page's figures cost the same at any size."""

from random import Random
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotate.models import Item, Project
from annotate.queries.prepared import among

SAMPLE = 5000  # A share of the whole is then right to 1.4 points, 19 times in 20.
_MOST_TRIED = 30_000


class Survey(NamedTuple):
    rows: list[tuple[Any, ...]]  # Each begins with the number of items that it stands for.
    estimated: bool


def survey(project: Project, *fields: str) -> Survey:
    """Of all its items. Decisions are often too few for a sample to meet, so then every one is read."""
    if project.item_count <= SAMPLE:
        return Survey(_whole(project.items.all(), fields), False)
    sample = _sample(project, fields)
    undecided = [row for state, *row in sample if state != Item.State.DECIDED]
    return Survey(
        _decided(project, fields, sample).rows + _weighed(undecided, project.item_count - project.decided_count), True
    )


def survey_decided(project: Project, *fields: str) -> Survey:
    return _decided(project, fields, _sample(project, fields) if project.decided_count > SAMPLE else [])


def _decided(project: Project, fields: tuple[str, ...], sample: list[tuple[Any, ...]]) -> Survey:
    if project.decided_count <= SAMPLE:
        return Survey(_whole(project.items.filter(state=Item.State.DECIDED), fields), False)
    return Survey(_weighed([row for state, *row in sample if state == Item.State.DECIDED], project.decided_count), True)


def _sample(project: Project, fields: tuple[str, ...]) -> list[tuple[Any, ...]]:
    """Drawn by id, and the same each time. `Item.draw` would not do: the lowest are scored and handed out first."""
    ids = project.items.order_by("pk").values_list("pk", flat=True)
    span = range(ids.first() or 0, (ids.last() or 0) + 1)
    # Other projects' items may lie between.
    tried = Random(project.pk).sample(span, min(len(span), SAMPLE * len(span) // project.item_count, _MOST_TRIED))
    return list(project.items.filter(pk__in=among(tried)).values_list("state", *fields))


def _whole(items: QuerySet[Item], fields: tuple[str, ...]) -> list[tuple[Any, ...]]:
    return [(1, *row) for row in items.values_list(*fields)]


def _weighed(rows: list[list[Any]], size: int) -> list[tuple[Any, ...]]:
    return [(size / len(rows), *row) for row in rows]
