"""Brings a project's model up to date, through the workers if there are any and in this process if not."""

from collections.abc import Callable
from contextlib import suppress

from django.utils.translation import gettext as _

from annotate.actions.tuning import NothingToLearn, start_tuning
from annotate.errors import Refused
from annotate.jobs.awaiting import advance, see_through
from annotate.jobs.scheduling import enqueue
from annotate.models import Job, ModelVersion, Project, Queue, TunedModel
from annotate.queries.access import OPERATOR
from annotate.queries.models import serving_version
from annotate.queries.tuning import JOB
from annotate.tasks import caption, fine_tune
from annotate.tasks.authors import prepare_now


def train(project: Project, on_progress: Callable[[Job], object] = lambda job: None) -> ModelVersion:
    """Returns once a version that has learned every label given so far is serving."""
    _await_questions(project, on_progress)
    clock = project.clock
    job = enqueue(project, "refresh", Queue.FAST)
    # A run that was already under way may have read older settings, so only a later one counts.
    first = job.attempt + 1
    while True:
        advance(job, on_progress)
        finished = job.attempt - (job.state == Job.State.RUNNING)
        if finished < first:
            continue
        if job.error:
            raise Refused(job.error)
        version = serving_version(project)
        if version and version.clock >= clock:
            _await_reranker(project, on_progress)
            return version
        if job.state == Job.State.DONE:
            enqueue(project, "refresh", Queue.FAST)


def tune(project: Project, on_progress: Callable[[Job], object], *, afresh: bool = False) -> TunedModel:
    """Returns once a fine-tune on every decision given so far has been judged."""
    _await_questions(project, on_progress)
    planned_earlier = project.tuned_models.exclude(plan="").exists() and not afresh
    model = _see_judged(start_tuning(OPERATOR, project, afresh=afresh), on_progress)
    if planned_earlier and model.clocks.get(project.pk, 0) < project.clock:
        with suppress(NothingToLearn):
            return _see_judged(start_tuning(OPERATOR, project), on_progress)
    return model


def _see_judged(model: TunedModel, on_progress: Callable[[Job], object]) -> TunedModel:
    see_through(model.project.jobs.get(name=JOB), on_progress)
    model.refresh_from_db()
    if not model.held_out:
        raise Refused(
            _("Fine-tune {number} was {state} before it finished.").format(
                number=model.number, state=model.get_state_display().lower()
            )
        )
    return model


def _await_reranker(project: Project, on_progress: Callable[[Job], object]) -> None:
    """If the model has asked for one. An earlier failure is tried again."""
    job = fine_tune.unfinished(project)
    if job is None:
        return
    if job.state == Job.State.FAILED:
        job = enqueue(project, job.name, Queue.HEAVY, job.key)
    see_through(job, on_progress)


def _await_questions(project: Project, on_progress: Callable[[Job], object]) -> None:
    """Authors' timelines and pictures' captions are part of what a model reads."""
    prepare_now(project)
    for job in caption.due(project):
        see_through(job, on_progress)
    project.refresh_from_db()
