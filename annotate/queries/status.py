"""How far a project is, and how its model is doing."""

from typing import Literal, TypedDict

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Project, Queue
from annotate.queries.models import serving_version
from annotate.retelling import retold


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
    waiting: int  # Of those, the ones that have not begun.
    failed: bool
    unstaffed: bool


def progress(member: Member) -> Progress:
    return Progress(items=member.project.item_count, decided=member.project.decided_count, mine=member.answer_count)


def model_status(member: Member) -> ModelStatus:
    project = member.project
    version = serving_version(project)
    number = version.number if version else None
    job = Job.objects.filter(project=project, name="refresh").first()
    meanwhile = (
        _("Labelling goes on with the last model's suggestions.") if version else _("You can label without them.")
    )
    if not is_staffed(Queue.FAST):
        message = " ".join([_("No worker is running, so there are no new suggestions."), meanwhile])
        return ModelStatus(state="no-worker", version=number, message=message)
    if job and job.error:
        # An error can quote the server's folders or a post, which are not for everyone.
        cause = retold(job.error).rstrip(".") if member.is_lead else _("a lead can see the cause")
        message = _("The model failed, so there are no new suggestions ({cause}). {meanwhile}").format(
            cause=cause, meanwhile=meanwhile
        )
        return ModelStatus(state="failed", version=number, message=message)
    if not project.item_count:
        return ModelStatus(
            state="idle",
            version=number,
            message=_("The model starts when there are {nouns}.").format(nouns=project.kind.nouns),
        )
    if version is None:
        message = (
            _("The model is starting. The first time, the built-in places are indexed, which can take a few minutes.")
            if project.kind.uses_places
            else _("The model is starting. The first time, it is downloaded, which can take a few minutes.")
        )
        return ModelStatus(state="starting", version=None, message=message)
    count = version.examples
    message = (
        ngettext(
            "Model {number}, learned from {count:,} {noun}", "Model {number}, learned from {count:,} {nouns}", count
        ).format(number=number, count=count, noun=project.kind.noun, nouns=project.kind.nouns)
        if count
        else _("Model {number}, pretrained").format(number=number)
    )
    return ModelStatus(state="ready", version=number, message=message)


def background_work(project: Project) -> BackgroundWork:
    unfinished = list(project.jobs.exclude(state=Job.State.DONE).order_by("pk"))
    jobs = [job for job in unfinished if job.name != "refresh" or (job.done < job.total and not job.error)]
    return BackgroundWork(
        jobs=jobs,
        waiting=sum(job.state == Job.State.QUEUED and job.done >= job.total for job in jobs),
        failed=any(job.state == Job.State.FAILED for job in unfinished),
        unstaffed=any(job.queue == Queue.HEAVY for job in unfinished) and not is_staffed(Queue.HEAVY),
    )
