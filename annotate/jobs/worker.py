"""A worker process: one job at a time from one queue."""

import os
import signal
import socket
from datetime import timedelta

from django.db import close_old_connections
from django.db.models import Q
from django.utils import timezone

from annotate.jobs.broker import broker
from annotate.jobs.running import beating, hand_back
from annotate.jobs.scheduling import PRESUMED_DEAD, recover
from annotate.models import Change, Job, Worker
from annotate.storage import drop_old_copies

_CHANGES_KEPT = timedelta(minutes=1)


def work(queue: str, parent: int | None = None) -> None:
    """Works until it is signalled to stop, or until the process `parent` is gone."""
    huey, _ = broker(queue)
    huey.pre_execute("reconnect")(lambda task: close_old_connections())  # The database may have restarted.
    name = f"{socket.gethostname()}:{os.getpid()}"

    def beat() -> None:
        if parent is not None and os.getppid() != parent:
            os.kill(os.getpid(), signal.SIGTERM)
        now = timezone.now()
        Worker.objects.update_or_create(name=name, defaults={"queue": queue, "seen_at": now})
        Change.objects.filter(created_at__lt=now - _CHANGES_KEPT).delete()
        drop_old_copies()
        recover(queue, lost_rings=not huey.pending_count())

    # What failed before a restart, such as a model that would not download, gets another try.
    Job.objects.filter(queue=queue, state=Job.State.FAILED).update(state=Job.State.QUEUED, crashes=0)
    beat()
    try:
        with beating(beat):
            huey.create_consumer(workers=1, periodic=False, initial_delay=0.02, max_delay=0.1).run()
    finally:
        hand_back()
        Worker.objects.filter(Q(name=name) | Q(seen_at__lt=timezone.now() - PRESUMED_DEAD)).delete()


def is_staffed(queue: str) -> bool:
    """Whether a live worker serves the queue."""
    return Worker.objects.filter(queue=queue, seen_at__gte=timezone.now() - PRESUMED_DEAD).exists()
