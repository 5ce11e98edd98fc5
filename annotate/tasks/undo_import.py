"""Takes an import back. The job's key is the id of its `Import`."""

from functools import partial

from django.utils.translation import gettext as _

from annotate.actions.import_undoing import undo
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    upload = attempt.project.imports.get(pk=int(attempt.job.key))
    undo(upload, partial(attempt.report, _("Undoing the import of {name}").format(name=upload.name)[:200]))
