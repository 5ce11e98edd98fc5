"""Runs one attempt at a job."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation

from annotate.errors import Refused
from annotate.jobs.scheduling import HEARTBEAT, requeue
from annotate.models import Change, Job

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """This attempt was presumed dead and its job handed on, so it must publish nothing."""


class Attempt:
    """What a job's body is given."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.project = job.project

    @property
    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt is the current one."""
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """A transaction that only the current attempt can enter. Keep it short: answers wait for it."""
        with transaction.atomic():
            if not self.row.update(seen_at=timezone.now()):
                raise Superseded
            yield

    def report(self, activity: str, done: int = 0, total: int = 0) -> None:
        """Tells pages what the job is doing and how far it is."""
        with self.publishing():
            self.row.update(activity=activity, done=done, total=total)
            Change.objects.create(project=self.project, topic=Change.Topic.JOB)

    def run_again(self) -> None:
        """Asks for another run, after the jobs that are waiting."""
        self.row.update(again=True)


_under_way: set[Attempt] = set()


def run_job(job_id: int) -> bool:
    """Runs the job in this process if it is waiting, and says whether it was. A failure is left in `Job.error`."""
    with transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if not waiting.update(state=Job.State.RUNNING, attempt=F("attempt") + 1, seen_at=timezone.now()):
            return False
        attempt = Attempt(Job.objects.select_related("project").get(pk=job_id))
    _under_way.add(attempt)
    try:
        # What a job stores is English, and `retelling` translates it for each reader.
        with beating(lambda: attempt.row.update(seen_at=timezone.now())), translation.override(settings.LANGUAGE_CODE):
            import_module(f"annotate.tasks.{attempt.job.name}").run(attempt)
    except Superseded:
        pass
    except Refused as refusal:
        _finish(attempt, str(refusal))
    except (OperationalError, InterfaceError) as error:
        # The database is away or full, which is no fault of the job. It is taken back as if its worker had died.
        logger.warning("The job %s lost the database: %s", attempt.job.name, error)
        if connection.in_atomic_block:
            raise
        connection.close()
    except Exception as error:
        logger.info("The job %s of %s failed", attempt.job.name, attempt.project.slug, exc_info=True)
        _finish(attempt, f"{type(error).__name__}: {error}")
    except KeyboardInterrupt:
        hand_back()
        raise
    else:
        _finish(attempt, "")
    finally:
        _under_way.discard(attempt)
    return True


def hand_back() -> None:
    """Queues again what this process is running, so that the next worker need not wait to presume it dead."""
    for attempt in list(_under_way):
        attempt.run_again()
        _finish(attempt, attempt.job.error)


@contextmanager
def beating(beat: Callable[[], object]) -> Iterator[None]:
    """Calls `beat` every few seconds, from another thread, until the block ends."""
    ended = threading.Event()

    def keep_beating() -> None:
        while not ended.wait(HEARTBEAT.total_seconds()):
            try:
                beat()
            except Exception as error:  # The database or the broker is away, and the beats must outlast that.
                logger.warning("A heartbeat was missed: %s", error)
                connection.close()
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


@transaction.atomic
def _finish(attempt: Attempt, error: str) -> None:
    job = attempt.row.select_for_update().first()
    if job is None:
        return
    job.error, job.crashes = error, 0
    if job.again:
        requeue(job)
    else:
        job.state = Job.State.FAILED if error else Job.State.DONE
        job.save()
    Change.objects.create(project=attempt.project, topic=Change.Topic.JOB)
