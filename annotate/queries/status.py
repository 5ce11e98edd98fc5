"""How far a project is, and how its model is doing."""

from typing import Literal, TypedDict

from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Project, Queue


class Progress(TypedDict):
    items: int
    decided: int
    mine: int


class ModelStatus(TypedDict):
    state: Literal["ready", "starting", "idle", "failed", "no-worker"]
    version: int | None
    message: str


class BackgroundWork(TypedDict):
    jobs: list[Job]  # Waiting, running or failed. The model's own is left out unless it has far to go.
    failed: bool
    unstaffed: bool


def progress(member: Member) -> Progress:
    return Progress(items=member.project.item_count, decided=member.project.decided_count, mine=member.answer_count)


def model_status(member: Member) -> ModelStatus:
    project = member.project
    version = project.versions.order_by("-number").first()
    number = version.number if version else None
    job = Job.objects.filter(project=project, name="refresh").first()
    meanwhile = "Labelling goes on with the last model's suggestions." if version else "You can label without them."
    if not is_staffed(Queue.FAST):
        message = f"No worker is running, so there are no new suggestions. {meanwhile}"
        return ModelStatus(state="no-worker", version=number, message=message)
    if job and job.error:
        # An error can quote the server's folders or a post, which are not for everyone.
        cause = job.error.rstrip(".") if member.is_lead else "a lead can see the cause"
        message = f"The model failed, so there are no new suggestions ({cause}). {meanwhile}"
        return ModelStatus(state="failed", version=number, message=message)
    if not project.item_count:
        return ModelStatus(
            state="idle", version=number, message=f"The model starts when there are {project.kind.noun}s."
        )
    if version is None:
        first = "the built-in places are indexed" if project.kind.uses_places else "it is downloaded"
        message = f"The model is starting. The first time, {first}, which can take a few minutes."
        return ModelStatus(state="starting", version=None, message=message)
    count = version.examples
    learned = f"learned from {count:,} {project.kind.noun}{'s' * (count > 1)}" if count else "pretrained"
    return ModelStatus(state="ready", version=number, message=f"Model {number}, {learned}")


def background_work(project: Project) -> BackgroundWork:
    unfinished = list(project.jobs.exclude(state=Job.State.DONE).order_by("pk"))
    return BackgroundWork(
        jobs=[job for job in unfinished if job.name != "refresh" or (job.done < job.total and not job.error)],
        failed=any(job.state == Job.State.FAILED for job in unfinished),
        unstaffed=any(job.queue == Queue.HEAVY for job in unfinished) and not is_staffed(Queue.HEAVY),
    )
