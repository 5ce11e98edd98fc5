"""How far a lens has followed its projects."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotate.models import Lens, Project
from annotate.queries.crisis_map.scope import Scope
from annotate.queries.silver import standing_certificate

JOB = "map_event"
AWAKE = timedelta(hours=1)  # After it was last looked at. Changes are noted only for a lens that is awake.


class Bookmark(NamedTuple):
    rules: list[Any]  # When any of these changes, many items have changed at once and unnoted.
    clock: int
    item: int
    stirring: int


def awake_lenses(project: Project) -> QuerySet[Lens]:
    return project.lenses.filter(watched_at__gt=timezone.now() - AWAKE)


def rules_of(project: Project) -> list[Any]:
    certificate = standing_certificate(project)
    return [project.removals, project.options, project.codes, certificate and certificate.pk]


def bookmark_now(project: Project) -> Bookmark:
    item, stirring = (
        rows.order_by("-pk").values_list("pk", flat=True).first() or 0 for rows in (project.items, project.stirrings)
    )
    return Bookmark(rules_of(project), project.clock, item, stirring)


def bookmark_of(lens: Lens, project: Project) -> Bookmark | None:
    stored = lens.followed.get(str(project.pk))
    return stored and Bookmark(*stored)


def is_behind(lens: Lens, scope: Scope) -> bool:
    for project in scope.projects:
        had, now = bookmark_of(lens, project), bookmark_now(project)
        if not had or had.rules != now.rules or any(new > old for new, old in zip(now[1:], had[1:], strict=True)):
            return True
    return lens.swept is not None
