"""The one lock under which a project's items, answers and totals change."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

from annotate.jobs.scheduling import enqueue
from annotate.kinds import all_kinds
from annotate.models import Change, Job, Project, Queue, Sieve

AUTHORS_JOB = "authors"
_TOTALS = ["item_count", "decided_count", "disputed_count", "answer_count", "audit_wanted", "clock"]
# SQLite's waiting writers poll, so they get in only if the lock is often free: for this share of the time it was held.
_REST = 0.4
_held: ContextVar[Project | None] = ContextVar("held", default=None)


@contextmanager
def writing(project: Project) -> Iterator[Project]:
    """A transaction that holds the project's row, and yields that row freshly read. It can be nested.

    Totals changed on the yielded row are saved and announced at the end. New items or labels wake the model, and new
    labels wake the projects that this one feeds.
    """
    held = _held.get()
    if held is not None and held.pk == project.pk:
        yield held
        return
    with transaction.atomic():
        # A full lock would also hold up every row that refers to the project, and deadlock with a job that adds one.
        locked = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        before = {name: getattr(locked, name) for name in _TOTALS}
        token = _held.set(locked)
        try:
            yield locked
        finally:
            _held.reset(token)
        changed = [name for name in _TOTALS if getattr(locked, name) != before[name]]
        if changed:
            locked.save(update_fields=changed)
            announce(locked, Change.Topic.PROGRESS)
        if "clock" in changed or "item_count" in changed:
            wake_model(locked)
            sieves = Sieve.objects.filter(source=locked)
            if "item_count" in changed:
                sieves |= Sieve.objects.filter(project=locked)
            for sieve in sieves:
                wake_sieve(sieve.project)
        if "clock" in changed:
            for fed in locked.fed_projects.only("pk").order_by():
                wake_feed(fed)
        if "clock" in changed and locked.kind.uses_places:
            _wake_link_readers(locked)
    for name in _TOTALS:
        setattr(project, name, getattr(locked, name))


def _wake_link_readers(source: Project) -> None:
    kinds = [name for name, kind in all_kinds().items() if kind.reads_links]
    for reader in Project.objects.filter(kind_name__in=kinds, events__projects=source).distinct():
        enqueue(reader, "follow_links", Queue.HEAVY, str(source.pk))


class Turns:
    """Takes the project's lock again and again for a long task, and leaves it free in between for answers."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._free_until = 0.0

    @contextmanager
    def writing(self) -> Iterator[Project]:
        time.sleep(max(0, self._free_until - time.monotonic()))
        with writing(self._project) as locked:
            locked_at = time.monotonic()
            yield locked
        self._free_until = (now := time.monotonic()) + _REST * (now - locked_at)

    def rest(self, seconds: float) -> None:
        """Takes the next turn this long from now, however long the last one was."""
        self._free_until = time.monotonic() + seconds


def announce(project: Project, topic: Change.Topic) -> None:
    """Tells the project's open pages, once the transaction commits, that something changed."""
    Change.objects.create(project=project, topic=topic)


def wake_model(project: Project) -> None:
    enqueue(project, "refresh", Queue.FAST)


def wake_sieve(project: Project) -> None:
    enqueue(project, "sift", Queue.HEAVY)


def wake_authors(project: Project) -> Job:
    return enqueue(project, AUTHORS_JOB, Queue.HEAVY)


def wake_feed(project: Project) -> None:
    enqueue(project, "feed", Queue.HEAVY)
