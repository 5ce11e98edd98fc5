"""Takes pictures, clips and zips of them from a page, for a worker to match with posts by name."""

import shutil
import zipfile
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from django.core.files import File
from django.utils.translation import gettext as _

from annotate.actions.locking import writing
from annotate.actions.media import Progress, fill, name_by_id
from annotate.errors import Refused
from annotate.formats.media.finding import Listing, Places
from annotate.formats.packing import check_size
from annotate.formats.records import printable
from annotate.jobs.scheduling import enqueue
from annotate.models import MediaUpload, Post, Project, Queue, Role
from annotate.queries.access import Actor, authorise
from annotate.queries.media import attachments_in, shown_name
from annotate.storage import local_path, storing

JOB = "load_media"


def receive(actor: Actor, project: Project, files: Sequence[File[bytes]]) -> None:
    """Each zip is one upload, and the other files together are another."""
    _check(actor, project)
    check_size(sum(file.size for file in files))
    zips = [file for file in files if (file.name or "").lower().endswith(".zip")]
    for file in zips:
        _keep(project, file.name or "", file)
    if loose := [file for file in files if file not in zips]:
        with TemporaryFile() as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for name, file in {file.name or "": file for file in loose}.items():
                    with archive.open(name, "w") as member:
                        shutil.copyfileobj(file, member)
            _keep(
                project, f"{len(loose)} files" if loose[1:] else shown_name(project, loose[0].name or ""), File(packed)
            )


def add_media(actor: Actor, project: Project, path: Path) -> MediaUpload:
    """Does the same for a folder, zip or file of this machine, in this process."""
    _check(actor, project)
    places = Places([path])
    places.check()
    upload = MediaUpload(project=project, name=printable(path.resolve().name)[:255])
    _match(upload, places, lambda done, total: None, lambda: False)
    return upload


def _check(actor: Actor, project: Project) -> None:
    authorise(actor, project, Role.LEAD)
    if not project.events.exists():
        raise Refused(_("Import the posts first: media are matched with the names that posts give."))


def _keep(project: Project, name: str, file: File[bytes]) -> None:
    upload = MediaUpload(project=project, name=printable(name)[:255])
    with storing(upload.file, f"{token_hex(16)}.zip", file), writing(project):
        upload.save()
        enqueue(project, JOB, Queue.HEAVY, str(upload.pk))


def load_upload(upload: MediaUpload, progress: Progress, time_is_up: Callable[[], bool]) -> bool:
    """A slice of the job's work. Says whether more remains. A refusal ends in the report."""
    if upload.file:
        path = local_path(upload.file)
        try:
            if _match(upload, Places([path]), progress, time_is_up):
                return True
        except Refused as refusal:
            upload.error = printable(str(refusal).replace(str(path), upload.name))
        upload.file.delete()
    return False


def _match(upload: MediaUpload, places: Places, progress: Progress, time_is_up: Callable[[], bool]) -> bool:
    """Gives the project's posts the files that they still lack, from where `upload` got to. True if it left off."""
    project = upload.project
    named = attachments_in(project)
    with Listing(places, named.values_list("name", flat=True).iterator()) as listing:
        if not upload.reached:
            name_by_id(project, listing, Post.objects.filter(event__in=project.events.all()))
        waiting = named.filter(medium=None)
        done = upload.stored + upload.failed
        total = done + min(waiting.filter(pk__gt=upload.reached).count(), len(listing.given))
        with closing(fill(listing, waiting, upload.reached)) as outcomes:
            for upload.reached, stored, failed in outcomes:
                if stored or failed:
                    upload.stored += stored
                    upload.failed += failed
                    upload.save()
                    progress(min(upload.stored + upload.failed, total), total)
                    if time_is_up():
                        return True
    return False
