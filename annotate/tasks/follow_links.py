"""Has the model read again the posts whose places another project has linked. The job's key is that project's id."""

from annotate.actions.following import follow_links
from annotate.jobs.running import Attempt


def run(attempt: Attempt) -> None:
    follow_links(attempt.project, int(attempt.job.key))
