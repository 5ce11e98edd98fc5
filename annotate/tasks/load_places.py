"""Loads an uploaded file of places. The job's key is the id of its `PlaceUpload`."""

from django.utils.translation import gettext as _

from annotate.actions.place_uploads import load_upload
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    upload = attempt.project.place_uploads.get(pk=int(attempt.job.key))

    def progress(rows: int, share: float | None) -> None:
        attempt.report(_("Loading {name}").format(name=upload.name)[:200], rows, round(rows / share) if share else 0)

    progress(0, None)
    load_upload(upload, progress)
