"""Works decisions out again: one member's items if the job's key is their id, and otherwise all undecided ones."""

from annotate.actions.decisions import settle
from annotate.actions.locking import writing
from annotate.jobs.running import Attempt
from annotate.models import Item

_BATCH = 25  # Answers wait for the lock while a batch is settled.


def run(attempt: Attempt) -> None:
    items = attempt.project.items
    if attempt.job.key:
        chosen = items.filter(annotations__member=int(attempt.job.key))
    else:
        chosen = items.exclude(state__in=[Item.State.FRESH, Item.State.DECIDED])
    ids = list(chosen.values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        attempt.report("Working out decisions again", start, len(ids))
        with writing(attempt.project) as project:
            for item in Item.objects.filter(pk__in=ids[start : start + _BATCH]).select_related("post"):
                settle(project, item)
