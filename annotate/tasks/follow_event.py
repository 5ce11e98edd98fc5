"""Has the model read an event's items again, once the event has changed. The job's key is the event's id."""

from django.utils.translation import gettext as _

from annotate.actions.following import ask_again_in_turns
from annotate.actions.locking import wake_authors
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    if attempt.project.kind.by_author:
        wake_authors(attempt.project)  # Homes and zones come first, and that job then tells the model.
        return
    ids = list(attempt.project.items.filter(post__event=int(attempt.job.key)).values_list("pk", flat=True))
    for done in ask_again_in_turns(attempt.project, ids):
        attempt.report(_("Following a change of the event"), done, len(ids))
