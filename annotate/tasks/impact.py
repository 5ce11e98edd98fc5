"""Counts a large event's posts for its impact page."""

from django.utils.translation import gettext as _

from annotate.actions.impact import renew_suggestions, start_unless_due
from annotate.actions.locking import writing
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices
from annotate.queries.impact.counting import count, items_of
from annotate.queries.impact.settings import SENTIMENT_JOB


def run(attempt: Attempt) -> None:
    project = attempt.project
    event = project.events.filter(pk=int(attempt.job.key)).first()
    if event is None:
        return
    renew_suggestions(project)
    slices, total = Slices(attempt), items_of(project, event).count()
    counts = count(project, event, lambda done: slices.pause(_("Counting posts"), done, total))
    with writing(project), attempt.publishing():
        project.impact_counts.filter(event=event).delete()
        counts.save()
    # While a team is labelling, the page never finds these counts fresh, and so would never ask.
    hours = (hour["counts"] for hour in counts.hours.values())
    if any(hour["kept"] > hour["positive"] + hour["negative"] for hour in hours):
        start_unless_due(project, SENTIMENT_JOB)
