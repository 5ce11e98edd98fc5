"""Brings a project's model up to date, through the workers if there are any and in this process if not."""

import time
from collections.abc import Callable

from annotate.errors import Refused
from annotate.jobs.running import run_job
from annotate.jobs.scheduling import enqueue, recover
from annotate.jobs.worker import is_staffed
from annotate.models import Job, ModelVersion, Project, Queue
from annotate.queries.models import serving_version
from annotate.tasks import fine_tune

_POLL_SECONDS = 0.2


def train(project: Project, on_progress: Callable[[Job], object] = lambda job: None) -> ModelVersion:
    """Returns once a version that has learned every label given so far is serving."""
    clock = project.clock
    job = enqueue(project, "refresh", Queue.FAST)
    # A run that was already under way may have read older settings, so only a later one counts.
    first = job.attempt + 1
    while True:
        _advance(job, on_progress)
        finished = job.attempt - (job.state == Job.State.RUNNING)
        if finished < first:
            continue
        if job.error:
            raise Refused(job.error)
        version = serving_version(project)
        if version and version.clock >= clock:
            _await_reranker(project, on_progress)
            return version
        if job.state == Job.State.DONE:
            enqueue(project, "refresh", Queue.FAST)


def _await_reranker(project: Project, on_progress: Callable[[Job], object]) -> None:
    """If the model has asked for one. An earlier failure is tried again."""
    job = fine_tune.unfinished(project)
    if job is None:
        return
    if job.state == Job.State.FAILED:
        job = enqueue(project, job.name, Queue.HEAVY, job.key)
    while job.state in (Job.State.QUEUED, Job.State.RUNNING):
        _advance(job, on_progress)
    if job.error:
        raise Refused(job.error)


def _advance(job: Job, on_progress: Callable[[Job], object]) -> None:
    if is_staffed(Queue(job.queue)) or not run_job(job.pk):
        time.sleep(_POLL_SECONDS)
        recover(job.queue, lost_rings=False)
    job.refresh_from_db()
    on_progress(job)
