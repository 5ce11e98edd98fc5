"""Brings a project up to date with the project that feeds it."""

from django.utils.translation import gettext as _

from annotate.actions.feeding import follow
from annotate.actions.locking import Turns
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    project = attempt.project
    total = project.feed.items.filter(changed__gt=project.fed_until).count() if project.feed else 0
    Turns(attempt.project).exhaust(
        follow,
        lambda done: attempt.report(
            _("Taking the decisions of {feed}").format(feed=project.feed)[:200], done, max(done, total)
        ),
    )
