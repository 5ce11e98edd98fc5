"""The one lock under which a project's items, answers and totals change."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.actions.bulk import insert_row, update_row
from annotate.jobs.scheduling import enqueue
from annotate.kinds import all_kinds
from annotate.models import Change, Job, Project, Queue, Sieve
from annotate.queries.prepared import prepared, prepared_first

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
        if (locked := _lock(project.pk)) is None:
            raise Project.DoesNotExist(_("The project {slug} has been deleted.").format(slug=project.slug))
        before = {name: getattr(locked, name) for name in _TOTALS}
        token = _held.set(locked)
        try:
            yield locked
        finally:
            _held.reset(token)
        changed = [name for name in _TOTALS if getattr(locked, name) != before[name]]
        if changed:
            update_row(locked, *changed)
            announce(locked, Change.Topic.PROGRESS)
        if "clock" in changed or "item_count" in changed:
            wake_model(locked)
            for sifted in _sifted_by(locked):
                wake_sieve(sifted)
        if "item_count" in changed and Sieve.objects.filter(project=locked).exists():
            wake_sieve(locked)
        if "clock" in changed:
            for fed in _fed_by(locked):
                wake_feed(fed)
        if "clock" in changed and locked.kind.uses_places:
            for reader in _link_readers(locked):
                enqueue(reader, "follow_links", Queue.HEAVY, str(locked.pk))
    for name in _TOTALS:
        setattr(project, name, getattr(locked, name))


@prepared_first
def _lock(project_id: int) -> QuerySet[Project]:
    # A full lock would also hold up every row that refers to the project, and deadlock with a job that adds one.
    return Project.objects.select_for_update(no_key=True).filter(pk=project_id).order_by()


@prepared
def _sifted_by(source: Project) -> QuerySet[Project]:
    return Project.objects.filter(pk__in=Sieve.objects.filter(source=source).values("project")).order_by()


@prepared
def _fed_by(source: Project) -> QuerySet[Project]:
    return Project.objects.filter(feed=source).order_by()


@prepared
def _link_readers(source: Project) -> QuerySet[Project]:
    kinds = [name for name, kind in all_kinds().items() if kind.reads_links]
    return Project.objects.filter(kind_name__in=kinds, events__projects=source).distinct()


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

    def exhaust(self, step: Callable[[Project], int], report: Callable[[int], object] = lambda done: None) -> None:
        """Takes turns until a step finds nothing to do. Before each, it reports how much the steps have done."""
        done = 0
        while True:
            report(done)
            with self.writing() as locked:
                if not (taken := step(locked)):
                    return
            done += taken

    def rest(self, seconds: float) -> None:
        """Takes the next turn this long from now, however long the last one was."""
        self._free_until = time.monotonic() + seconds


def announce(project: Project, topic: Change.Topic) -> None:
    """Tells the project's open pages, once the transaction commits, that something changed."""
    insert_row(Change(project=project, topic=topic))


def wake_model(project: Project) -> None:
    enqueue(project, "refresh", Queue.FAST)


def wake_sieve(project: Project) -> None:
    enqueue(project, "sift", Queue.HEAVY)


def wake_authors(project: Project) -> Job:
    return enqueue(project, AUTHORS_JOB, Queue.HEAVY)


def wake_feed(project: Project) -> None:
    enqueue(project, "feed", Queue.HEAVY)
