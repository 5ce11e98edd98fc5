"""Makes an event's decisions follow a ruling, or its withdrawal. The job's key is the ruling's id."""

from annotate.actions.rulings import follow_rulings, out_of_step
from annotate.jobs.running import Attempt
from annotate.tasks.resettle import in_batches


def run(attempt: Attempt) -> None:
    in_batches(attempt, out_of_step(attempt.project.rulings.get(pk=int(attempt.job.key))), follow_rulings)
