"""Brings a file into a project: at once for a command, and by upload, preview and a job for a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from secrets import token_hex

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from annotate.actions.import_labels import store_annotations, store_decisions
from annotate.actions.import_places import store_places
from annotate.actions.import_posts import Arrival, store_posts
from annotate.actions.locking import Turns, announce, writing
from annotate.actions.projects import event_for_import
from annotate.errors import Refused
from annotate.formats.labels import has_parts
from annotate.formats.limits import MAX_LEADING_FAULTS
from annotate.formats.reading import Reading
from annotate.formats.records import Fault, Record, printable
from annotate.formats.source import Options, check_size
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Event, Import, ImportProblem, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise

JOB = "import_file"
PROBLEMS_KEPT = 10_000  # Of each sort. All are counted.
_UNCONFIRMED_LIFE = timedelta(days=1)
_PREVIEW_ROWS = 200
_NO_MENTIONS = (
    "The file marks no mentions, so there is nothing to link. Import it into a mentions project, and choose that "
    "project as this one's feed in Settings; or import a file with “location_mentions”, such as IDRISI's."
)

# Answers wait while a batch is written. Its size is counted in plain posts, by what each part costs to write.
_BATCH = 1000
_ANNOTATION_COST = 15
_PART_COST = 2
_BATCH_BYTES = 4_000_000  # Of the file, so that long rows do not fill memory.

Progress = Callable[[int, int], object]  # (bytes read, bytes in all), called inside each batch's transaction.


@dataclass(frozen=True, kw_only=True)
class Choices:
    event_name: str = ""
    posts_only: bool = False
    encoding: str = ""
    date_order: str = ""


@dataclass(frozen=True)
class Preview:
    """The first rows of a file, as they would be imported."""

    posts: list[Record]
    faults: list[Fault]
    whole: bool  # The file has no more rows.


def import_file(
    actor: Actor, project: Project, path: Path, choices: Choices, progress: Progress | None = None
) -> Import:
    """Imports a file in this process. A file with nothing usable is refused, and leaves no trace."""
    upload = _begin(actor, project, path.name, choices)
    _check(upload, path)
    with transaction.atomic():
        _start(actor, upload)
    try:
        _load(upload, path, progress)
    except BaseException as error:
        _end(upload, f"It was stopped ({str(error) or 'interrupted'}). Import the file again to add the rest.")
        raise
    return upload


def receive(actor: Actor, project: Project, file: File[bytes], choices: Choices) -> Import:
    """Keeps an upload until it is confirmed, if it has something usable. Nothing enters the project yet."""
    upload = _begin(actor, project, file.name or "", choices)
    check_size(file.size)
    # The event is made only on confirmation, but a name that will be refused is better refused now.
    with transaction.atomic():
        event_for_import(actor, project, choices.event_name)
        transaction.set_rollback(True)
    abandoned = Import.objects.filter(state=Import.State.UPLOADED, created_at__lt=timezone.now() - _UNCONFIRMED_LIFE)
    for old in abandoned:
        discard(OPERATOR, old)
    upload.file.save(token_hex(16), file, save=False)
    try:
        _check(upload, Path(upload.file.path))
        upload.save()
    except BaseException:
        upload.file.delete(save=False)
        raise
    return upload


def preview(upload: Import) -> Preview:
    return _preview(upload, Path(upload.file.path))


def confirm(actor: Actor, upload: Import) -> None:
    """Hands an upload to a worker. Confirming twice does no more than once."""
    authorise(actor, upload.project, Role.LEAD)
    with writing(upload.project) as project:
        if project.imports.filter(pk=upload.pk, state=Import.State.UPLOADED).exists():
            _start(actor, upload)
            enqueue(project, JOB, Queue.HEAVY, str(upload.pk))


def discard(actor: Actor, upload: Import) -> None:
    authorise(actor, upload.project, Role.LEAD)
    with writing(upload.project) as project:
        if not project.imports.filter(pk=upload.pk, state=Import.State.UPLOADED).delete()[0]:
            raise Refused("This import has already started.")
    upload.file.delete(save=False)


def load_upload(upload: Import, progress: Progress) -> None:
    """The job's work. After a crash it goes on from the last batch; a refusal is final, and ends in the report."""
    if upload.state == Import.State.RUNNING:
        try:
            _load(upload, Path(upload.file.path), progress)
        except Refused as refusal:
            _end(upload, str(refusal))
    upload.file.delete(save=False)
    upload.save(update_fields=["file"])


def _begin(actor: Actor, project: Project, name: str, choices: Choices) -> Import:
    authorise(actor, project, Role.LEAD)
    made_by = None if actor is OPERATOR else actor
    return Import(project=project, made_by=made_by, name=printable(name)[:255], **vars(choices))


def _read(upload: Import, path: Path) -> Reading:
    project = upload.project
    events = Event.objects.filter(name=upload.event_name) if upload.event_name else project.events.all()
    event = upload.event or events.first()
    options = Options(
        encoding=upload.encoding, date_order=upload.date_order, time_zone=event.time_zone if event else "UTC"
    )
    reading = Reading(path, project.kind_name, project.labels, options, posts_only=upload.posts_only)
    upload.format, upload.unit = reading.title, reading.unit
    return reading


def _check(upload: Import, path: Path) -> None:
    """Refuses a file that would give the project nothing to label."""
    seen = _preview(upload, path)
    if has_parts(upload.project.kind_name):
        rows = islice(_read(upload, path), MAX_LEADING_FAULTS)
        if not any(part.placed for row in rows if isinstance(row, Record) for part in row.parts):
            notes = [f"{upload.unit.capitalize()} {post.line}: {note}" for post in seen.posts for note in post.notes]
            raise Refused(" ".join([_NO_MENTIONS, *notes[:1]]))


def _preview(upload: Import, path: Path) -> Preview:
    posts: list[Record] = []
    faults: list[Fault] = []
    reading = _read(upload, path)
    for row in reading:
        if posts and (len(posts) + len(faults) >= _PREVIEW_ROWS or reading.source.position > _BATCH_BYTES):
            return Preview(posts, faults, whole=False)
        if isinstance(row, Record):
            posts.append(row)
        else:
            faults.append(row)
    return Preview(posts, faults, whole=True)


def _start(actor: Actor, upload: Import) -> None:
    upload.event = event_for_import(actor, upload.project, upload.event_name)
    upload.state = Import.State.RUNNING
    upload.save()


def _load(upload: Import, path: Path, progress: Progress | None) -> None:
    reading = _read(upload, path)
    turns = Turns(upload.project)
    for arrivals, faults in _batches(reading, upload.rows):
        # Before their batch, since a job that goes on after a crash passes over the batches that it stored.
        store_places(upload.project, arrivals)
        with turns.writing() as project:
            if progress:
                progress(reading.source.position, reading.source.size)
            _store(project, upload, arrivals, faults)
    _end(upload)


def _batches(reading: Reading, skip: int) -> Iterator[tuple[list[Arrival], list[Fault]]]:
    arrivals: list[Arrival] = []
    faults: list[Fault] = []
    cost, start = 0, 0
    for row in islice(reading, skip, None):
        if isinstance(row, Record):
            arrivals.append(Arrival.of(row))
            cost += _ANNOTATION_COST * len(row.signed) + _PART_COST * len(row.parts)
        else:
            faults.append(row)
        cost += 1
        # Asking for the position is a system call, so it is not done for every row.
        if cost >= _BATCH or (cost % 10 == 0 and reading.source.position - start > _BATCH_BYTES):
            yield arrivals, faults
            arrivals, faults, cost, start = [], [], 0, reading.source.position
    if cost:
        yield arrivals, faults


def _store(project: Project, upload: Import, arrivals: Sequence[Arrival], faults: Sequence[Fault]) -> None:
    stored, refused = store_posts(project, upload, arrivals)
    store_decisions(project, upload, stored)
    store_annotations(project, upload, stored)
    upload.rows += len(arrivals) + len(faults)
    notes = [(each.record.line, note) for each in stored for note in each.record.notes]
    upload.rejected += _keep_problems(upload, [*faults, *refused], upload.rejected, rejected=True)
    upload.notes += _keep_problems(upload, notes, upload.notes, rejected=False)
    upload.save()


def _keep_problems(upload: Import, problems: Sequence[tuple[int, str]], so_far: int, *, rejected: bool) -> int:
    kept = problems[: max(0, PROBLEMS_KEPT - so_far)]
    ImportProblem.objects.bulk_create(
        ImportProblem(upload=upload, line=line, cause=cause, rejected=rejected) for line, cause in kept
    )
    return len(problems)


@transaction.atomic
def _end(upload: Import, error: str = "") -> None:
    upload.state, upload.error = Import.State.FAILED if error else Import.State.DONE, printable(error)
    upload.save(update_fields=["state", "error"])
    announce(upload.project, Change.Topic.JOB)
