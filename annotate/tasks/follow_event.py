"""Has the model read an event's items again, once the event has changed. The job's key is the event's id."""

from annotate.actions.following import ask_again_in_turns
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    ids = list(attempt.project.items.filter(post__event=int(attempt.job.key)).values_list("pk", flat=True))
    for done in ask_again_in_turns(attempt.project, ids):
        attempt.report("Following a change of the event", done, len(ids))
