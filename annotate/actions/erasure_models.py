"""Deletes the models that may hold something of an erased author, so that they are made again without."""

import shutil
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F

from annotate.actions.locking import announce, wake_model, writing
from annotate.actions.tuning import drop_files, put_in_service
from annotate.jobs.scheduling import requeue
from annotate.models import Change, Item, Job, Project, TunedModel
from annotate.queries.tuning import JOB
from annotate.storage import stored_names


class Dropped(NamedTuple):
    fast: set[Project]
    tuned: set[Project]  # Those that lost a fine-tune which was serving or under way.


def drop_learning(projects: Collection[Project], read: set[int], taught: set[int]) -> Dropped:
    """The author has items in the projects `read`, and labels in those `taught`. Both are sets of ids."""
    dropped = Dropped(set(), set())
    for project in Project.objects.filter(tuned_models__isnull=False).distinct():
        with writing(project):
            if _drop_tuned(project, read, taught):
                dropped.tuned.add(project)
                _drop_fast(project)
    for project in projects:
        with writing(project):
            _drop_fast(project)
    dropped.fast.update(project for project in {*projects, *dropped.tuned} if project.versions.exists())
    return dropped


def restart_jobs(project: Project, *names: str) -> None:
    """A run that is under way has read the author, so it may publish nothing. The caller holds `writing(project)`."""
    for job in project.jobs.select_for_update().filter(name__in=names, state=Job.State.RUNNING):
        job.attempt += 1
        requeue(job)


def _drop_tuned(project: Project, read: set[int], taught: set[int]) -> bool:
    """A model's `clocks` name every project that it or an ancestor learned from. One with no plan yet has none."""
    lost = False
    for model in project.tuned_models.all():
        unfinished = model.state in TunedModel.UNFINISHED
        sources = set(model.clocks)
        if unfinished:
            sources |= {project.pk, *project.past_projects.values_list("source", flat=True)}
        if sources.isdisjoint(read if model.pretrained or unfinished else taught):
            continue
        drop_files(model, "plan", "checkpoint", "model", "encoder")
        _remove_on_commit(Path(settings.HOME, "tuned", model.name))
        if unfinished:
            project.tuned_models.filter(pk=model.pk).update(state=TunedModel.State.DISCARDED)
            restart_jobs(project, JOB)
        if model.serving:
            put_in_service(project, None)
        lost |= model.serving or model.state == TunedModel.State.TRAINING
    return lost


def _drop_fast(project: Project) -> None:
    """Every head, since a head is refitted from the last, and may read posts that have no label."""
    restart_jobs(project, "refresh", "fine_tune")
    Project.objects.filter(pk=project.pk).update(removals=F("removals") + 1)
    stored = project.versions.exclude(file="")
    for version in stored:
        transaction.on_commit(partial(default_storage.delete, version.file.name), robust=True)
    stored.update(file="")
    for name in stored_names("rerankers/") if project.kind.uses_places else ():
        if name.startswith(f"rerankers/{project.pk}-"):
            transaction.on_commit(partial(default_storage.delete, name), robust=True)
    for copy in Path(settings.HOME, "rerankers").glob(f"{project.pk}-*"):
        _remove_on_commit(copy)
    fresh = project.items.filter(state=Item.State.FRESH, version__isnull=False)
    # A suggested link is a copy of an earlier one, which may be a pin on the author's home.
    quoted = dict.fromkeys(["suggestion", "options", "confidence", "rank"] if project.kind.uses_places else [])
    fresh.update(version=None, **quoted)
    if project.versions.exists():
        wake_model(project)
        announce(project, Change.Topic.MODEL)


def _remove_on_commit(folder: Path) -> None:
    transaction.on_commit(partial(shutil.rmtree, folder, ignore_errors=True))
