"""The job that fine-tunes a project's encoder, and lets it serve if it is better than the one that does.

The training is another process, at low priority. While it waits for that, the worker runs the queue's other jobs.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotate.actions.tuned_models import Discarded, publish_checkpoint, publish_result
from annotate.actions.tuning import discard_tuning, start_if_possible
from annotate.errors import Refused
from annotate.jobs.running import Attempt, run_job
from annotate.jobs.slicing import Slices
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Project, Queue, TunedModel
from annotate.queries.access import OPERATOR
from annotate.queries.tuning import JOB, past_projects
from annotate.tasks.contest import contest
from annotate.tasks.tuned_files import fetch, pack, unpack
from annotate.tasks.tuning_plan import make_plan, syllabus_of
from inference.tuning.plan import CHECKPOINT, ENCODER, MODEL, PARENT, PLAN, Progress
from inference.tuning.process import TuningError, carry_out


class _Stopped(Exception):
    """The lead cancelled it, or it may no longer learn from a past project."""


def run(attempt: Attempt) -> None:
    _let_teachers_go_first(attempt.project)
    model = attempt.project.tuned_models.filter(state=TunedModel.State.TRAINING).first()
    if model is None:
        return
    with workshop(attempt) as folder, suppress(_Stopped, Discarded):
        _Run(attempt, model, folder).finish()
    if model.state in TunedModel.UNFINISHED and not _may_go_on(model):
        discard_tuning(OPERATOR, attempt.project)
        start_if_possible(attempt.project)


def _let_teachers_go_first(project: Project) -> None:
    """Their models can be taken over, so nothing is trained twice. A restart puts a running one behind its pupils."""
    if is_staffed(Queue.HEAVY):  # A command alone runs only its own.
        for job in Job.objects.filter(project__in=past_projects(project), name=JOB, state=Job.State.QUEUED):
            run_job(job.pk)


class _Run:
    def __init__(self, attempt: Attempt, model: TunedModel, folder: Path) -> None:
        self._attempt, self._model, self._folder = attempt, model, folder
        self._began = time.monotonic() - model.seconds
        self._pause = Slices(attempt).pause
        self._stored = 0  # The step of the last checkpoint that this run stored.

    def finish(self) -> None:
        self._attempt.report(_("Preparing to fine-tune"))
        self._prepare()
        try:
            finished = self._wanted() and carry_out(self._folder, _threads(), self._watch)
        except TuningError as error:
            raise Refused(_("Fine-tuning {base} failed. {error}").format(base=self._model.base, error=error)) from None
        if not finished or not self._wanted():
            raise _Stopped
        self._judge()

    def _prepare(self) -> None:
        model = self._model
        if model.plan:
            fetch(model.plan, self._folder / PLAN)
        else:
            make_plan(self._attempt, model, self._folder)
        if model.checkpoint:
            fetch(model.checkpoint, self._folder / CHECKPOINT)
        if model.parent:
            if not model.parent.model:
                raise Refused(_("The model that it started from is no longer kept. Discard it, and start another."))
            unpack(model.parent.model, self._folder / PARENT)

    def _watch(self, progress: Progress) -> bool:
        if progress.saved > self._stored:
            seconds = time.monotonic() - self._began
            path = self._folder / CHECKPOINT
            publish_checkpoint(self._attempt, self._model, path, device=progress.device, seconds=seconds)
            self._stored = progress.saved
        if progress.total:
            self._pause(_("Fine-tuning"), progress.done, progress.total)
        else:
            self._pause(_("Loading the model to fine-tune"), 0, 0)
        return self._wanted()

    def _judge(self) -> None:
        def report(done: int, total: int) -> None:
            self._pause(_("Comparing it with the serving model"), done, total)
            if not self._wanted():
                raise _Stopped

        model, folder = self._model, self._folder
        result = contest(model, folder / ENCODER, report)
        scores = {name: getattr(result, name) for name in ("score", "rival_score", "held_out", "int8")}
        base = Path(model.base).name if Path(model.base).is_absolute() else model.base  # Not the server's folders.
        card = {"model": model, "project": model.project, "base": base, "result": result}
        card["objective"] = syllabus_of(model.project).objective
        (folder / MODEL / "README.md").write_text(render_to_string("models/card.md", card), encoding="utf-8")
        files = {"model": pack(folder / MODEL, folder / "model.zip")}
        if result.better:
            files["encoder"] = pack(result.encoder, folder / "encoder.zip")
        state = TunedModel.State.BETTER if result.better else TunedModel.State.NO_BETTER
        publish_result(self._attempt, model, files, state=state, seconds=time.monotonic() - self._began, **scores)

    def _wanted(self) -> bool:
        training = TunedModel.objects.filter(pk=self._model.pk, state=TunedModel.State.TRAINING)
        return training.exists() and _may_go_on(self._model)


def _may_go_on(model: TunedModel) -> bool:
    return model.clocks.keys() <= {model.project_id, *(source.pk for source in past_projects(model.project))}


def _threads() -> int:
    """One core is left to a server's annotators."""
    cores = os.cpu_count() or 1
    return int(os.environ.get("OMP_NUM_THREADS") or max(1, cores - is_staffed(Queue.FAST)))


@contextmanager
def workshop(attempt: Attempt) -> Iterator[Path]:
    """A folder of this attempt's own. Those of earlier attempts, which were killed, are removed."""
    attempts = Path(settings.HOME, "tuning", str(attempt.job.pk))
    shutil.rmtree(attempts, ignore_errors=True)
    folder = attempts / str(attempt.job.attempt)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
