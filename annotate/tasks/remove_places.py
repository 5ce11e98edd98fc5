"""Removes a source of places. The job's key is the id of the `PlaceSource`."""

from django.utils.translation import gettext as _

from annotate.actions.gazetteer import remove_source
from annotate.jobs.running import Attempt
from annotate.queries.access import OPERATOR


def run(attempt: Attempt) -> None:
    if source := attempt.project.place_sources.filter(pk=int(attempt.job.key)).first():
        attempt.report(_("Removing {name}").format(name=source.name)[:200])
        remove_source(OPERATOR, attempt.project, source.name)
