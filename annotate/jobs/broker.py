"""The bell that wakes a worker. A ring may be lost or repeated: the `Job` row decides what runs."""

from functools import cache

from django.conf import settings
from huey import Huey, RedisHuey, SqliteHuey
from huey.api import TaskWrapper


@cache
def broker(queue: str) -> tuple[Huey, TaskWrapper]:
    """A queue's huey, and its one task."""
    if settings.REDIS_URL:
        from redis import ConnectionPool  # Only installations on several machines have it.

        # An answer rings as it is saved, so it must not wait long for a server that is down.
        pool = ConnectionPool.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=3)
        huey = RedisHuey(f"crisismark{queue}", connection_pool=pool, results=False)
    else:
        huey = SqliteHuey(queue, filename=str(settings.HOME / "queue.sqlite3"), results=False, fsync=False, timeout=30)
    return huey, huey.task(name="run")(_run)


def ring(queue: str, job_id: int) -> None:
    _, task = broker(queue)
    task(job_id)


def _run(job_id: int) -> None:
    from annotate.jobs.running import run_job  # Running a job can ring for another.

    run_job(job_id)
