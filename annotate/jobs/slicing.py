"""Cuts a long heavy job into slices, between which the queue's short jobs run."""

import time
from collections.abc import Callable

from annotate.jobs.running import Attempt, run_job
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Queue

_SECONDS = 1.0
# One of these, let through, would stop the other for minutes.
_SLICED = ("tune_encoder", "scrutinise", "evaluate", "sentiment")


class Slices:
    def __init__(self, attempt: Attempt, check: Callable[[], object] = lambda: None) -> None:
        """`check` is called between slices, and raises if the job is no longer wanted."""
        self._attempt, self._check = attempt, check
        self._ends = 0.0

    def pause(self, activity: str, done: int = 0, total: int = 0) -> None:
        """At most once a second, shows progress and lets one waiting job through. A command alone runs only its own."""
        if time.monotonic() < self._ends:
            return
        self._check()
        self._attempt.report(activity, done, total)
        waiting = Job.objects.filter(queue=Queue.HEAVY, state=Job.State.QUEUED).exclude(name__in=_SLICED)
        if is_staffed(Queue.HEAVY) and (job := waiting.order_by("seen_at").first()):
            run_job(job.pk)
        self._ends = time.monotonic() + _SECONDS
