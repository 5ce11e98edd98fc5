"""Makes items of the posts that an event already has. The job's key is the event's id."""

from annotate.actions.captions import wake_captioner
from annotate.actions.locking import wake_authors
from annotate.actions.projects import take_posts
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    if attempt.project.kind.by_author:
        wake_authors(attempt.project)
        return
    event = attempt.project.events.get(pk=int(attempt.job.key))
    total = event.posts.count()
    last: int | None = 0
    while last is not None:
        attempt.report(f"Adding the posts of {event}"[:200], min(attempt.project.item_count, total), total)
        last = take_posts(attempt.project, event.pk, last)
    wake_captioner(attempt.project)
