"""Publishes what a project's model makes: versions, suggestions, the order of the queue and events' areas.

Each write holds `writing(project)` and then the job's row, the order in which an answer takes them.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from secrets import token_hex
from typing import Any, NamedTuple

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q
from more_itertools import chunked

from annotate.actions.bulk import update_rows
from annotate.actions.locking import announce, wake_model, writing
from annotate.actions.sifting import note_scores
from annotate.actions.stirring import stir
from annotate.jobs.running import Attempt
from annotate.models import Change, Event, Item, ModelVersion, Project
from annotate.queries.models import held_unscored, serving_version
from annotate.storage import storing
from learning.links.place import Whereabouts
from learning.protocol import Prediction

HEADS_KEPT = 3
_BATCH = 500


class Fitted(NamedTuple):
    version: ModelVersion  # Not yet saved, with no project, number or file.
    head: bytes


def publish_version(attempt: Attempt, fitted: Fitted) -> ModelVersion:
    """Records the next version, which serves from now on."""
    version, head = fitted
    version.project = attempt.project
    with (
        storing(version.file, f"{attempt.project.pk}/{token_hex(8)}.npz", ContentFile(head)),
        writing(attempt.project) as project,
        attempt.publishing(),
    ):
        last = serving_version(project)
        version.number = last.number + 1 if last else 1
        version.save()
        for old in project.versions.filter(number=version.number - HEADS_KEPT).exclude(file=""):
            transaction.on_commit(partial(old.file.storage.delete, old.file.name), robust=True)
            project.versions.filter(pk=old.pk).update(file="")
        announce(project, Change.Topic.MODEL)
    return version


def confirm_version(attempt: Attempt, version: ModelVersion, clock: int) -> None:
    """Notes that the labels up to `clock` hold nothing that the version has not learned."""
    version.clock = clock
    with attempt.publishing():
        version.save(update_fields=["clock"])


def publish_suggestions(
    attempt: Attempt, version: ModelVersion, suggestions: Mapping[int, Prediction], ranked: Sequence[int]
) -> None:
    """Replaces the head of the queue by `ranked`. An item in a person's hands keeps any suggestion that it has."""
    with writing(attempt.project) as project, attempt.publishing():
        project.items.filter(rank__isnull=False).update(rank=None)
        ids = _still_fresh(list(suggestions))
        ranks = {item_id: ranked.index(item_id) for item_id in set(ranked).intersection(ids)}
        if held := suggestions.keys() & held_unscored(project):
            ids += held
            announce(project, Change.Topic.HELD)
        columns: dict[str, Sequence[Any]] = {
            "suggestion": [suggestions[item_id].answer for item_id in ids],
            "options": [suggestions[item_id].options for item_id in ids],
            "confidence": [suggestions[item_id].confidence for item_id in ids],
            "version": [version.pk] * len(ids),
            "rank": [ranks.get(item_id) for item_id in ids],
        }
        note_scores(project, {item_id: suggestions[item_id] for item_id in ids})
        update_rows(Item, ids, columns)
        stir(project, ids)


def publish_areas(attempt: Attempt, areas: Mapping[str, Whereabouts]) -> None:
    """Takes them by the event's name."""
    with writing(attempt.project) as project, attempt.publishing():
        for event in Event.objects.filter(name__in=list(areas)):
            if areas[event.name].box:
                project.areas.update_or_create(event=event, defaults=areas[event.name]._asdict())
            else:
                project.areas.filter(event=event).delete()


def withdraw_outdated_suggestions(attempt: Attempt) -> None:
    """Takes back those that use a label which the project no longer has, so that they are made again."""
    project = attempt.project
    codes = set(project.codes)
    suggested = project.items.filter(state=Item.State.FRESH, version__isnull=False).values_list("pk", "suggestion")
    outdated = [
        item_id
        for item_id, suggestion in suggested.iterator()
        if suggestion and any(unit.label not in codes for unit in project.kind.units(suggestion))
    ]
    for batch in chunked(outdated, _BATCH):
        with writing(project), attempt.publishing():
            items = Item.objects.filter(pk__in=_still_fresh(batch))
            items.update(suggestion=None, options=None, confidence=None, version=None, rank=None)


def ask_again(project: Project, ids: Sequence[int]) -> None:
    """Tells the model that what it reads of a batch of items has changed. Their suggestions stand until it has."""
    with writing(project) as locked:
        scored = Item.objects.filter(Q(version__isnull=False) | Q(silvered=True), pk__in=_still_fresh(ids))
        scored.update(version=None, silvered=False)
        labelled = list(Item.objects.filter(pk__in=ids, changed__gt=0).values_list("pk", flat=True))
        update_rows(Item, labelled, {"changed": range(locked.clock + 1, locked.clock + len(labelled) + 1)})
        locked.clock += len(labelled)
        wake_model(locked)


def _still_fresh(ids: Sequence[int]) -> list[int]:
    return list(Item.objects.filter(pk__in=ids, state=Item.State.FRESH).values_list("pk", flat=True))
