"""Shows progress on a terminal, and nowhere else."""

from collections.abc import Callable

from django.core.management.base import OutputWrapper

from annotate.models import Job


def show_progress(stream: OutputWrapper, activity: str, done: float, total: float = 0) -> None:
    """With no total, it gives the count."""
    if stream.isatty() and (done or total):
        figure = f"{done / total:4.0%}" if total else f"{done:,}"
        stream.write(f"{activity}: {figure}\x1b[K", style_func=str, ending="\r")
        stream.flush()


def progress_on(stream: OutputWrapper) -> Callable[[Job], None]:
    return lambda job: show_progress(stream, job.activity, job.done, job.total)
