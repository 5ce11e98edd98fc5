"""Brings an event's map up to date. The job's key is the lens's id."""

from django.utils.translation import gettext as _

from annotate.actions.lenses import follow
from annotate.jobs.running import Attempt

_SECONDS = 2  # Then other jobs get their turn.


def run(attempt: Attempt) -> None:
    if follow(int(attempt.job.key), _SECONDS):
        attempt.report(_("Drawing the event’s map"))
        attempt.run_again()
