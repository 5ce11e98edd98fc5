"""Stores a file's rows a batch at a time, so that memory stays flat and people can answer in between."""

import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, islice
from pathlib import Path

from django.db import connection
from django.db.models import Model, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.actions.bulk import caching_more, collecting_seldom, insert_row
from annotate.actions.erasure_files import without_erased
from annotate.actions.import_authors import store_authors
from annotate.actions.import_labels import store_annotations, store_decisions
from annotate.actions.import_places import store_places
from annotate.actions.import_posts import Arrival, store_posts
from annotate.actions.indexing import ask_for_index
from annotate.actions.knocking import last_knock
from annotate.actions.locking import Turns, announce, wake_authors, writing
from annotate.actions.media import gather_media, name_media
from annotate.errors import Refused
from annotate.formats.media.finding import Places
from annotate.formats.reading import Reading
from annotate.formats.records import Record, printable
from annotate.models import (
    Annotation,
    Change,
    Decision,
    Hold,
    Import,
    ImportBatch,
    ImportProblem,
    Item,
    Post,
    Project,
    Reason,
)
from annotate.queries.cohort import timeline_projects
from annotate.queries.imports import Problem, as_cells, passed_over, reading_of
from annotate.queries.prepared import end_id, prepared
from annotate.signatures import BLOCK

NOTES_KEPT = 10_000  # All are counted.
REJECTED_KEPT = 100_000

# Answers wait while a batch is written. Its size is counted in plain posts, by what each part costs to write.
_BATCH = 1000
ANNOTATION_COST = 15
_PART_COST = 2
_BATCH_BYTES = 4_000_000  # Of the file, so that long rows do not fill memory.
_ITEMS_PER_SPARE_BATCH = 250
_LONGEST_TURN = 2.0  # Seconds for which the lock is held while nobody labels or knocks.
_PAUSE = 0.12  # SQLite's waiting writers try every 0.1 seconds.
_QUIET = timedelta(minutes=5)
_TABLES: dict[str, type[Model]] = {"posts": Post, "items": Item, "annotations": Annotation}

Progress = Callable[[int, int], object]  # (how much is done, of how much), called inside a transaction.


class Stopped(Refused):
    """The import was cancelled, or another process has gone on with it."""


@caching_more()
@collecting_seldom()
def load(upload: Import, path: Path, media: Places, progress: Progress | None) -> None:
    """Goes on from the last batch that was stored."""
    reading = reading_of(upload, path)
    turns = Turns(upload.project)

    def go_on(done: int, total: int) -> None:
        state, rows = Import.objects.values_list("state", "rows").get(pk=upload.pk)
        if state != Import.State.RUNNING:
            raise Stopped(_("The import was cancelled. What it had added stays, unless it is undone."))
        if rows != upload.rows:
            raise Stopped(_("Another command is importing this file."))
        if progress:
            progress(done, total)

    batches, heard = _batches(reading, upload.rows), last_knock()
    for first in batches:
        # Before their batch, since a job that goes on after a crash passes over the batches that it stored.
        store_places(upload.project, without_erased(upload, first[0], [])[0])
        spare = 0 if upload.project.kind.uses_places else _spare_batches()
        with turns.writing() as project:
            until, wanted = time.monotonic() + _LONGEST_TURN, False
            go_on(reading.done, reading.size)
            for arrivals, faults in chain([first], islice(batches, spare)):
                upload.format, upload.unit = reading.title[:200], reading.unit
                store_batch(project, upload, arrivals, faults)
                if wanted := time.monotonic() > until or last_knock() != heard:
                    break
            if spare:
                go_on(reading.done, reading.size)
        if spare:  # Nobody was labelling, so the lock need only be free for long enough that they can start.
            turns.rest(_PAUSE if wanted else 0)
        if wanted:
            heard = last_knock()
    given = [*media.given, *[path] * reading.has_media]
    gathered = gather_media(upload.project, media._replace(given=given), upload, go_on)
    with writing(upload.project):
        go_on(reading.size, reading.size)
        _keep(upload, passed_over(reading) + [Problem("", 0, printable(cause)) for cause in gathered.problems])
        upload.state = Import.State.DONE
        upload.save()
        announce_end(upload)


def announce_end(upload: Import) -> None:
    """However an import ends, the event's timelines may have changed, in this project or another."""
    announce(upload.project, Change.Topic.JOB)
    for project in timeline_projects(upload.event_id or 0):
        wake_authors(project)


def _spare_batches() -> int:
    """How many more batches may share a transaction.

    SQLite's commit rewrites each index page that its items touched, which in a large table is a page for every item.
    So transactions grow with the table, unless somebody is labelling, in any project, and would wait for them.
    """
    if connection.vendor != "sqlite":
        return 0
    now = timezone.now()
    last = Annotation.objects.order_by("pk").last()
    answering = last is not None and last.reason != Reason.IMPORTED and last.created_at > now - _QUIET
    if answering or Hold.objects.filter(expires_at__gt=now).exists():
        return 0
    return end_id(Item) // _ITEMS_PER_SPARE_BATCH


def _batches(reading: Reading, skip: int) -> Iterator[tuple[list[Arrival], list[Problem]]]:
    arrivals: list[Arrival] = []
    faults: list[Problem] = []
    cost = size = position = 0
    for count, row in enumerate(islice(reading, skip, None)):
        if isinstance(row, Record):
            arrivals.append(Arrival.of(row, reading.file))
            cost += ANNOTATION_COST * len(row.signed) + _PART_COST * len(row.parts)
        else:
            faults.append(Problem(reading.file, row.line, row.cause, True, as_cells(row.row)))
        cost += 1
        if count % 10 == 0:  # Asking for the position is a system call.
            before, position = position, reading.position
            size += position - before if position >= before else position
        if cost >= _BATCH or size > _BATCH_BYTES:
            yield arrivals, faults
            arrivals, faults, cost, size = [], [], 0, 0
    if cost:
        yield arrivals, faults


def store_batch(project: Project, upload: Import, arrivals: Sequence[Arrival], faults: Sequence[Problem]) -> None:
    """The caller holds `writing(project)`. Each arrival that is stored is given its `post_id`."""
    before = {name: end_id(model) for name, model in _TABLES.items()}
    started, clock = timezone.now(), project.clock

    arrivals, faults = without_erased(upload, arrivals, faults)
    stored, refused = store_posts(project, upload, arrivals)
    name_media(upload, [(each.post_id, each.record.media) for each in stored])
    labelled = store_authors(project, upload, stored) if project.kind.by_author else stored
    store_decisions(project, upload, labelled)
    store_annotations(project, upload, labelled)

    added = {name: [first + 1, end_id(_TABLES[name])] for name, first in before.items()}
    insert_row(ImportBatch(upload=upload, decided=_decided_since(project, clock, started), **added))
    if added["posts"][1] // BLOCK > before["posts"] // BLOCK:
        ask_for_index(project)
    upload.rows += len(arrivals) + len(faults)
    notes = [Problem(each.file, each.record.line, note) for each in stored for note in each.record.notes]
    _keep(upload, [*faults, *refused, *notes])
    upload.save()


@prepared
def _decided_since(project: Project, clock: int, time: datetime) -> QuerySet[Decision, int]:
    made = Decision.objects.filter(method=Decision.Method.IMPORTED, made_at__gte=time)
    return made.filter(item__project=project, item__changed__gt=clock).values_list("pk", flat=True)


def _keep(upload: Import, problems: Sequence[Problem]) -> None:
    rejected, notes = ([each for each in problems if each.rejected is sort] for sort in (True, False))
    kept = rejected[: max(0, REJECTED_KEPT - upload.rejected)] + notes[: max(0, NOTES_KEPT - upload.notes)]
    ImportProblem.objects.bulk_create(ImportProblem(upload=upload, **each._asdict()) for each in kept)
    upload.rejected += len(rejected)
    upload.notes += len(notes)
