"""Asks for jobs, and recovers those whose worker died or whose ring was lost."""

from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotate.jobs.broker import ring
from annotate.models import Change, Job, Project, Queue
from annotate.queries.prepared import prepared_first

HEARTBEAT = timedelta(seconds=3)
PRESUMED_DEAD = timedelta(seconds=20)
MAX_CRASHES = 3


def enqueue(project: Project, name: str, queue: Queue, key: str = "") -> Job:
    """Makes sure that the job starts after this moment. Requests made while it waits share one run."""
    with transaction.atomic(savepoint=False):
        job, new = _locked_job(project, name, key), False
        if job is None:
            job, new = Job.objects.select_for_update().get_or_create(
                project=project, name=name, key=key, defaults={"queue": queue}
            )
        if job.state == Job.State.RUNNING:
            if not job.again:
                Job.objects.filter(pk=job.pk).update(again=True)
        elif new or job.state != Job.State.QUEUED:
            job.crashes = 0
            requeue(job)
    return job


@prepared_first
def _locked_job(project: Project, name: str, key: str) -> QuerySet[Job]:
    return Job.objects.select_for_update().filter(project=project, name=name, key=key)


def requeue(job: Job) -> None:
    """The caller holds the job's row lock."""
    job.state, job.again, job.seen_at = Job.State.QUEUED, False, timezone.now()
    job.save()
    transaction.on_commit(partial(ring, job.queue, job.pk), robust=True)


def recover(queue: str, *, lost_rings: bool) -> None:
    """Takes back jobs from dead workers. With `lost_rings`, which means that the broker is empty, rings again."""
    if lost_rings:
        for job_id in Job.objects.filter(queue=queue, state=Job.State.QUEUED).values_list("pk", flat=True):
            ring(queue, job_id)
    abandoned = Job.objects.filter(queue=queue, state=Job.State.RUNNING, seen_at__lt=timezone.now() - PRESUMED_DEAD)
    if not abandoned.exists():
        return
    with transaction.atomic():
        for job in abandoned.select_for_update():
            job.attempt += 1
            job.crashes += 1
            if job.crashes < MAX_CRASHES:
                requeue(job)
            else:
                job.state = Job.State.FAILED
                job.error = gettext_noop(
                    "Its worker died or lost the database {crashes} times. Memory or disk may be short."
                ).format(crashes=job.crashes)
                job.save()
            Change.objects.create(project_id=job.project_id, topic=Change.Topic.JOB)
