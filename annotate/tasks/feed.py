"""Brings a project up to date with the project that feeds it."""

from django.utils.translation import gettext as _

from annotate.actions.feeding import follow
from annotate.actions.locking import Turns
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    project, turns = attempt.project, Turns(attempt.project)
    total = project.feed.items.filter(changed__gt=project.fed_until).count() if project.feed else 0
    done = 0
    while True:
        attempt.report(_("Taking the decisions of {feed}").format(feed=project.feed)[:200], done, max(done, total))
        with turns.writing() as locked:
            if not (taken := follow(locked)):
                return
        done += taken
