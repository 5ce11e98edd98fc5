"""Waits for a job in a command: through the workers if there are any, and in this process if not."""

import time
from collections.abc import Callable

from annotate.errors import Refused
from annotate.jobs.running import run_job
from annotate.jobs.scheduling import recover
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Queue

_POLL_SECONDS = 0.2


def see_through(job: Job, on_progress: Callable[[Job], object] = lambda job: None) -> None:
    """Its failure is refused."""
    while job.state in (Job.State.QUEUED, Job.State.RUNNING):
        advance(job, on_progress)
    if job.error:
        raise Refused(job.error)


def advance(job: Job, on_progress: Callable[[Job], object]) -> None:
    """Runs it once or waits a moment, and reads its row again."""
    if is_staffed(Queue(job.queue)) or not run_job(job.pk):
        time.sleep(_POLL_SECONDS)
        recover(job.queue, lost_rings=False)
    job.refresh_from_db()
    on_progress(job)
