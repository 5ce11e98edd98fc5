"""The bell that wakes a worker. A ring may be lost or repeated: the `Job` row decides what runs."""

from functools import cache

from django.conf import settings
from huey import Huey, SqliteHuey
from huey.api import TaskWrapper


@cache
def broker(queue: str) -> tuple[Huey, TaskWrapper]:
    """A queue's huey, and its one task."""
    huey = SqliteHuey(queue, filename=str(settings.HOME / "queue.sqlite3"), results=False, fsync=False, timeout=30)
    return huey, huey.task(name="run")(_run)


def ring(queue: str, job_id: int) -> None:
    _, task = broker(queue)
    task(job_id)


def _run(job_id: int) -> None:
    from annotate.jobs.running import run_job  # Running a job can ring for another.

    run_job(job_id)
