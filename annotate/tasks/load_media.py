"""Matches an upload of media with posts, a slice at a time. The job's key is the id of its `MediaUpload`."""

import time
from functools import partial

from django.utils.translation import gettext as _

from annotate.actions.media_uploads import load_upload
from annotate.jobs.running import Attempt

SLICE_SECONDS = 20


def run(attempt: Attempt) -> None:
    upload = attempt.project.media_uploads.get(pk=int(attempt.job.key))
    ends = time.monotonic() + SLICE_SECONDS
    if load_upload(
        upload,
        partial(attempt.report, _("Reading {name}").format(name=upload.name)[:200]),
        lambda: time.monotonic() > ends,
    ):
        attempt.run_again()
