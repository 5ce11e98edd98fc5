"""Makes items of the posts that an event already has. The job's key is the event's id."""

from django.utils.translation import gettext as _

from annotate.actions.bulk import caching_more
from annotate.actions.captions import wake_captioner
from annotate.actions.locking import Turns, wake_authors
from annotate.actions.projects import take_posts
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    if attempt.project.kind.by_author:
        wake_authors(attempt.project)
        return
    event = attempt.project.events.get(pk=int(attempt.job.key))
    total, turns = event.posts.count(), Turns(attempt.project)
    activity = _("Adding the posts of {event}").format(event=event)[:200]
    last: int | None = 0
    with caching_more():
        while last is not None:
            attempt.report(activity, min(attempt.project.item_count, total), total)
            last = take_posts(turns, event.pk, last)
    wake_captioner(attempt.project)
