"""Takes a file of places from a page, for a worker to load, and hands a worker a source to remove."""

from dataclasses import asdict
from secrets import token_hex

from django.core.files import File
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.gazetteer import Progress, load_places
from annotate.actions.locking import writing
from annotate.actions.logbook import log
from annotate.errors import Refused
from annotate.formats.packing import check_size
from annotate.formats.records import printable
from annotate.jobs.scheduling import enqueue
from annotate.models import Deed, PlaceSource, PlaceUpload, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise, require_places
from annotate.storage import local_path, storing

LOAD, REMOVE = "load_places", "remove_places"


def receive(actor: Actor, project: Project, file: File[bytes], encoding: str = "") -> PlaceUpload:
    authorise(actor, project, Role.LEAD)
    require_places(project)
    check_size(file.size)
    upload = PlaceUpload(project=project, name=printable(file.name or "places")[:255], encoding=encoding)
    with storing(upload.file, token_hex(16), file), writing(project):
        upload.save()
        enqueue(project, LOAD, Queue.HEAVY, str(upload.pk))
    return upload


def load_upload(upload: PlaceUpload, progress: Progress) -> None:
    """The job's work. After a crash it starts again and adds what is missing; a refusal ends in the report."""
    if not upload.ended:
        path = local_path(upload.file)
        try:
            upload.report = asdict(load_places(OPERATOR, upload.project, path, upload.name, upload.encoding, progress))
        except Refused as refusal:
            upload.error = printable(str(refusal).replace(str(path), upload.name))
        upload.save()
    upload.file.delete()


def start_removal(actor: Actor, source: PlaceSource) -> None:
    """Millions of rows take longer than a page may."""
    authorise(actor, source.project, Role.LEAD)
    with writing(source.project) as project:
        if project.place_uploads.filter(name=source.name, report__isnull=True, error="").exists():
            raise Refused(_("“{name}” is still being loaded. Remove it when that has ended.").format(name=source.name))
        log(actor, Deed.DELETION, project, gettext_noop("The places of “{name}”").format(name=source.name))
        enqueue(project, REMOVE, Queue.HEAVY, str(source.pk))
