"""Publishes what a fine-tune makes: its plan, its checkpoints and the finished model.

Only the current attempt can, and not once the lead has discarded the fine-tune.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage

from annotate.actions.locking import announce, writing
from annotate.actions.tuning import drop_files, put_in_service
from annotate.jobs.running import Attempt
from annotate.models import Change, TunedModel

MODELS_KEPT = 5


class Discarded(Exception):
    """The lead no longer wants this fine-tune."""


def publish_plan(attempt: Attempt, model: TunedModel, plan: Path, judges: Collection[int], **fields: Any) -> None:
    with _publishing(attempt, model, {"plan": plan}, fields):
        model.chosen_by.set(judges)


def publish_checkpoint(attempt: Attempt, model: TunedModel, checkpoint: Path, **fields: Any) -> None:
    with _publishing(attempt, model, {"checkpoint": checkpoint}, fields):
        pass


def publish_result(attempt: Attempt, model: TunedModel, files: Mapping[str, Path], **fields: Any) -> None:
    """The model serves from now on if its `state` is the better one."""
    project = attempt.project
    with _publishing(attempt, model, files, fields):
        drop_files(model, "plan", "checkpoint")
        if fields["state"] == TunedModel.State.BETTER:
            put_in_service(project, model)
        kept = project.tuned_models.exclude(model="").filter(serving=False).order_by("-number")
        for old in [
            *kept.filter(state=TunedModel.State.BETTER)[MODELS_KEPT:],
            *kept.filter(state=TunedModel.State.NO_BETTER)[1:],
        ]:
            drop_files(old, "model", "encoder")
        announce(project, Change.Topic.MODEL)


@contextmanager
def _publishing(
    attempt: Attempt, model: TunedModel, files: Mapping[str, Path], fields: Mapping[str, Any]
) -> Iterator[None]:
    """The files are stored before the lock is taken, and replace the model's earlier ones."""
    stored = {}
    try:
        for field, path in files.items():
            with path.open("rb") as file:
                stored[field] = default_storage.save(f"tuned/{model.name}-{path.name}", File(file), max_length=300)
        with writing(attempt.project), attempt.publishing():
            model.refresh_from_db()
            if model.state not in TunedModel.UNFINISHED:
                raise Discarded
            drop_files(model, *stored)
            TunedModel.objects.filter(pk=model.pk).update(**stored, **fields)
            model.refresh_from_db()
            yield
    except BaseException:
        for name in stored.values():
            default_storage.delete(name)
        raise
