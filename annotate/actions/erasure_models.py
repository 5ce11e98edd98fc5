"""Deletes the models that may hold something of an erased author, so that they are made again without."""

import shutil
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from annotate.actions.locking import announce, wake_model, writing
from annotate.actions.tuning import forget_project
from annotate.jobs.scheduling import requeue
from annotate.models import Change, Item, Job, Project, Suspect, TunedModel
from annotate.queries.tuning import JOB
from annotate.storage import stored_names


class Dropped(NamedTuple):
    fast: set[Project]
    tuned: set[Project]  # Those that lost a fine-tune which was serving or under way.


def drop_learning(projects: Collection[Project], read: set[int], taught: set[int]) -> Dropped:
    """The author has items in the projects `read`, and labels in those `taught`. Both are sets of ids."""
    active = TunedModel.objects.filter(Q(serving=True) | Q(state=TunedModel.State.TRAINING))
    before = set(active.values_list("pk", flat=True))
    # Pretraining reads posts that have no label, and a plan holds their text.
    readers = TunedModel.objects.filter(Q(pretrained__gt=0) | Q(state__in=TunedModel.UNFINISHED))
    sources = taught | read & {source for model in readers for source in (model.project_id, *model.clocks)}
    for pupil in Project.objects.filter(past_projects__source__in=sources).distinct():
        with writing(pupil):  # Its plan may be in the making.
            restart_jobs(pupil, JOB)
    for source in Project.objects.filter(pk__in=sources):
        forget_project(source)
    for name in TunedModel.objects.filter(encoder="").values_list("name", flat=True):
        _remove_on_commit(Path(settings.HOME, "tuned", name))
    lost = before - set(active.values_list("pk", flat=True))
    tuned = set(Project.objects.filter(tuned_models__in=lost))
    for project in {*projects, *tuned}:
        with writing(project):
            _drop_fast(project)
    return Dropped({project for project in {*projects, *tuned} if project.versions.exists()}, tuned)


def restart_jobs(project: Project, *names: str) -> None:
    """A run that is under way has read the author, so it may publish nothing. The caller holds `writing(project)`."""
    for job in project.jobs.select_for_update().filter(name__in=names, state=Job.State.RUNNING):
        job.attempt += 1
        requeue(job)


def _drop_fast(project: Project) -> None:
    """Every head, since a head is refitted from the last, and may read posts that have no label."""
    restart_jobs(project, "refresh", "fine_tune", "scrutinise", "evaluate", "impact")
    # Their figures count the author's posts, and a link that they propose may be a pin on the author's home.
    project.evaluations.filter(sheet__isnull=False).delete()
    suspects = Suspect.objects.filter(Exists(project.items.filter(pk=OuterRef("item"))))
    suspects.filter(reviewed=False).delete()
    suspects.update(proposal=None)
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
