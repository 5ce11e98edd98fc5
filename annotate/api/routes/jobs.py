"""Background work. Whatever answers 202 has started a job."""

from typing import Literal, TypedDict

from annotate.actions import projects
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import expose
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Queue, Role

expose(Job, "id name key queue state done total activity error")


class Workers(TypedDict):
    fast: bool
    heavy: bool


@route("GET", "jobs/", Role.LEAD)
def list_jobs(
    member: Member, paging: Paging, name: str = "", state: Literal["queued", "running", "done", "failed"] | None = None
) -> Page[Job]:
    """A job's `key` is the id of what it works on, where a project has several. Asking again reuses the job."""
    wanted = {field: value for field, value in {"name": name, "state": state}.items() if value}
    return paging.by_id(member.project.jobs.filter(**wanted))


@route("POST", "jobs/retry/", Role.LEAD)
def retry_jobs(member: Member) -> None:
    """Queues the failed jobs again."""
    projects.retry_jobs(member.user, member.project)


@route("GET", "workers/", Role.LEAD)
def get_workers(member: Member) -> Workers:
    """Whether a worker serves each queue. Without one, its jobs wait."""
    return {"fast": is_staffed(Queue.FAST), "heavy": is_staffed(Queue.HEAVY)}
