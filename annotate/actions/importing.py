"""Brings a file into a project: at once for a command, and by upload, preview and a job for a page."""

import hashlib
import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from secrets import token_hex

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from annotate.actions.import_loading import Progress, Stopped, announce_end, load
from annotate.actions.locking import writing
from annotate.actions.logbook import log
from annotate.actions.projects import event_for_import
from annotate.errors import Refused
from annotate.formats.columns import PARTS
from annotate.formats.fields import check_storable
from annotate.formats.media.finding import Places
from annotate.formats.packing import check_size
from annotate.formats.readers.posts import Unmapped
from annotate.formats.records import printable
from annotate.jobs.scheduling import enqueue
from annotate.models import Deed, Import, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise
from annotate.queries.imports import Preview, preview, rejected_rows
from annotate.storage import local_path, storing

JOB = "import_file"
_UNCONFIRMED_LIFE = timedelta(days=1)
_STARTED = gettext_lazy("This import has already started.")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """Those that `formats.source.Options` has too mean the same."""

    event_name: str = ""
    posts_only: bool = False
    encoding: str = ""
    date_order: str = ""
    label_column: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    plain_text: bool = False

    def __post_init__(self) -> None:
        check_storable([self.encoding, self.label_column, dict(self.columns)])
        if unknown := self.columns.keys() - PARTS.keys():
            raise Refused(
                _("A post has no part “{unknown}”. Choose from: {parts}.").format(
                    unknown=min(unknown), parts=", ".join(PARTS)
                )
            )


def preview_file(actor: Actor, project: Project, path: Path, choices: Choices) -> Preview:
    return preview(_begin(actor, project, path.name, choices), path)


def import_file(
    actor: Actor,
    project: Project,
    path: Path,
    choices: Choices,
    progress: Progress | None = None,
    media: Sequence[Path] = (),
) -> Import:
    """Imports a file in this process. A file with nothing usable is refused, and leaves no trace.

    If the same import of the same file was cut short, this goes on from there.
    """
    upload = _begin(actor, project, path.name, choices)
    places = Places(given=media, beside=path.parent)
    places.check()
    _check(upload, path)
    if path.is_file():
        facts = (path.resolve(), path.stat().st_size, path.stat().st_mtime_ns, choices, project.labels, project.options)
        upload.signature = hashlib.sha256(ascii(facts).encode()).hexdigest()
        unfinished = project.imports.filter(state__in=[Import.State.RUNNING, Import.State.FAILED])
        upload = unfinished.filter(signature=upload.signature).first() or upload
    return _load_here(actor, upload, path, places, progress)


def append_rows(actor: Actor, project: Project, rows: Sequence[object], choices: Choices) -> Import:
    """Imports the lines of a JSON Lines file in this process. No media are looked for on this machine."""
    upload = _begin(actor, project, gettext_noop("Posts sent to the API"), choices)
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
        file.flush()
        _check(upload, Path(file.name))
        return _load_here(actor, upload, Path(file.name), Places(), None)


def _load_here(actor: Actor, upload: Import, path: Path, places: Places, progress: Progress | None) -> Import:
    with transaction.atomic():
        _start(actor, upload)
    try:
        with translation.override(settings.LANGUAGE_CODE):  # Its report is stored, as a job's is.
            load(upload, path, places, progress)
    except Stopped:
        raise
    except BaseException as error:
        cause = str(error) or gettext_noop("interrupted")
        _fail(
            upload,
            gettext_noop("It was stopped ({cause}). Import the file again to go on from there.").format(cause=cause),
        )
        raise
    return upload


def receive(actor: Actor, project: Project, file: File[bytes], choices: Choices) -> Import:
    """Keeps an upload until it is confirmed, if it has something usable or columns to choose from."""
    upload = _begin(actor, project, file.name or "", choices)
    check_size(file.size)
    # The event is made only on confirmation, but a name that will be refused is better refused now.
    with transaction.atomic():
        event_for_import(actor, project, choices.event_name)
        transaction.set_rollback(True)
    abandoned = Import.objects.filter(state=Import.State.UPLOADED, created_at__lt=timezone.now() - _UNCONFIRMED_LIFE)
    for old in abandoned:
        discard(OPERATOR, old)
    with storing(upload.file, token_hex(16), file):
        with suppress(Unmapped):
            _check(upload, local_path(upload.file))
        upload.save()
    return upload


def choose(actor: Actor, upload: Import, choices: Choices) -> None:
    """Changes how an upload is read, until it is confirmed."""
    authorise(actor, upload.project, Role.LEAD)
    if not Import.objects.filter(pk=upload.pk, state=Import.State.UPLOADED).update(**vars(choices)):
        raise Refused(_STARTED)
    upload.refresh_from_db()


def confirm(actor: Actor, upload: Import) -> None:
    """Hands an upload to a worker. Confirming twice does no more than once."""
    authorise(actor, upload.project, Role.LEAD)
    if upload.state == Import.State.UPLOADED:
        _check(upload, local_path(upload.file))
    with writing(upload.project) as project:
        if project.imports.filter(pk=upload.pk, state=Import.State.UPLOADED).exists():
            _start(actor, upload)
            enqueue(project, JOB, Queue.HEAVY, str(upload.pk))


def discard(actor: Actor, upload: Import) -> None:
    authorise(actor, upload.project, Role.LEAD)
    with writing(upload.project) as project:
        if not project.imports.filter(pk=upload.pk, state=Import.State.UPLOADED).delete()[0]:
            raise Refused(_STARTED)
    upload.file.delete(save=False)


def cancel(actor: Actor, upload: Import) -> None:
    """No further batch is stored, whether a worker or a command is running it."""
    authorise(actor, upload.project, Role.LEAD)
    with writing(upload.project) as project:
        running = project.imports.filter(pk=upload.pk, state=Import.State.RUNNING)
        if not running.update(state=Import.State.CANCELLED, file=""):
            raise Refused(_("This import is not running."))
        announce_end(upload)
    upload.file.delete(save=False)
    upload.refresh_from_db()


def download_rejected(actor: Actor, upload: Import) -> Iterator[bytes]:
    """The rows are as the file gave them, so they identify people."""
    authorise(actor, upload.project, Role.LEAD)
    log(
        actor,
        Deed.EXPORT,
        upload.project,
        gettext_noop("The rejected rows of import {number}").format(number=upload.pk),
    )
    return rejected_rows(upload)


def load_upload(upload: Import, progress: Progress) -> None:
    """The job's work. After a crash it goes on from the last batch; a refusal is final, and ends in the report."""
    if upload.state == Import.State.RUNNING:
        try:
            load(upload, local_path(upload.file), Places(), progress)
        except Stopped:
            return
        except Refused as refusal:
            _fail(upload, str(refusal))
    upload.file.delete(save=False)
    upload.save(update_fields=["file"])


def _begin(actor: Actor, project: Project, name: str, choices: Choices) -> Import:
    authorise(actor, project, Role.LEAD)
    made_by = None if actor is OPERATOR else actor
    return Import(project=project, made_by=made_by, name=printable(name)[:255], **vars(choices))


def _check(upload: Import, path: Path) -> None:
    """Refuses a file that would give the project nothing to label."""
    seen = preview(upload, path)
    upload.format, upload.unit = seen.reading.title[:200], seen.reading.unit
    if seen.refusal:
        raise seen.refusal


def _start(actor: Actor, upload: Import) -> None:
    if upload.event is None:
        before = list(upload.project.events.all())
        upload.event = event_for_import(actor, upload.project, upload.event_name)
        upload.brought_event = upload.event not in before
    upload.state, upload.error = Import.State.RUNNING, ""
    upload.save()


@transaction.atomic
def _fail(upload: Import, error: str) -> None:
    running = Import.objects.filter(pk=upload.pk, state=Import.State.RUNNING)
    running.update(state=Import.State.FAILED, error=printable(error))
    announce_end(upload)
