"""Fills a project with IDRISI's events. The job's key names an uploaded zip, or is empty for a download."""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from annotate.actions.past_events import import_past_event, teach_learners
from annotate.errors import Refused
from annotate.formats.idrisi_download import EVENTS, download
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices


def run(attempt: Attempt) -> None:
    project, stored, pause = attempt.project, attempt.job.key, Slices(attempt).pause
    events, found = EVENTS[project.language], False
    with TemporaryDirectory() as name:
        folder = Path(name)
        if stored:
            with default_storage.open(stored) as file, ZipFile(file) as packed:
                packed.extractall(folder)
        for done, event in enumerate(events):
            pause(_("Bringing in the IDRISI events"), done, len(events))
            if not stored:
                download(settings.IDRISI_URL, project.language, event, folder)
            if (path := folder / f"{event}.jsonl").exists():
                import_past_event(project, event, path)
                found = True
    if not found:
        raise Refused(_("{address} has none of IDRISI's files under LMR/data.").format(address=settings.IDRISI_URL))
    teach_learners(project)
    if stored:
        default_storage.delete(stored)
