"""Shows a job's progress on a terminal, and nowhere else."""

from collections.abc import Callable

from django.core.management.base import OutputWrapper

from annotate.models import Job


def progress_on(stream: OutputWrapper) -> Callable[[Job], None]:
    def show(job: Job) -> None:
        if stream.isatty() and job.total:
            stream.write(f"{job.activity}: {job.done / job.total:4.0%}\x1b[K", style_func=str, ending="\r")
            stream.flush()

    return show
