"""Has the model read an event's items again, once the event has changed. The job's key is the event's id."""

from django.db.models import F
from django.utils.translation import gettext as _

from annotate.actions.following import ask_again_in_turns
from annotate.actions.locking import wake_authors
from annotate.jobs.running import Attempt
from annotate.queries.exported_posts import pages


def run(attempt: Attempt) -> None:
    if attempt.project.kind.by_author:
        wake_authors(attempt.project)  # Homes and zones come first, and that job then tells the model.
        return
    # The sum keeps SQLite from starting with the event's posts, and sorting them all for each page.
    items = attempt.project.items.alias(event=F("post__event") + 0).filter(event=int(attempt.job.key))
    total = items.count()
    for done in ask_again_in_turns(attempt.project, (pk for page in pages(items) for (pk,) in page)):
        attempt.report(_("Following a change of the event"), done, total)
