"""Imports an uploaded file. The job's key is the id of its `Import`."""

from functools import partial

from django.utils.translation import gettext as _

from annotate.actions.importing import load_upload
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    upload = attempt.project.imports.get(pk=int(attempt.job.key))
    # Reporting inside each batch's transaction also keeps a superseded attempt from writing.
    load_upload(upload, partial(attempt.report, _("Importing {name}").format(name=upload.name)[:200]))
