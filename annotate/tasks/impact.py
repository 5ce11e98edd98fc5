"""Counts a large event's posts for its impact page."""

from annotate.actions.impact import renew_suggestions
from annotate.actions.locking import writing
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices
from annotate.queries.impact.counting import count, items_of


def run(attempt: Attempt) -> None:
    project = attempt.project
    event = project.events.filter(pk=int(attempt.job.key)).first()
    if event is None:
        return
    renew_suggestions(project)
    slices, total = Slices(attempt), items_of(project, event).count()
    counts = count(project, event, lambda done: slices.pause("Counting posts", done, total))
    with writing(project), attempt.publishing():
        project.impact_counts.filter(event=event).delete()
        counts.save()
