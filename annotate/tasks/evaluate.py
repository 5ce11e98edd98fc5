"""The job that scores the serving model on the audit, or a model of its own on events that it was not trained on."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.actions.locking import Turns, writing
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.slicing import Slices
from annotate.kinds.scrutiny import Case, scrutiny_of
from annotate.models import Evaluation, MarkedAnswer
from annotate.queries.audit import answered_audit, audit_of
from annotate.queries.cases import cases_of
from annotate.queries.evaluations import pending_evaluation
from annotate.queries.models import serving_version
from annotate.queries.score_sheet import Tested, sheet_of, tags_of
from annotate.queries.suspects import checkable
from annotate.queries.tuning import REVISITED
from annotate.tasks.learners import pretrained_encoder
from annotate.tasks.predict import serving_learner
from annotate.tasks.tune_encoder import workshop
from annotate.tasks.tuning_plan import tune_on
from annotate.tasks.untaught import untaught
from inference.tuning.plan import Progress
from inference.tuning.process import TuningError
from learning.loop import Limits
from learning.protocol import Learner
from learning.simulation import converge

KEPT = 10
_BATCH = 500


class _Cancelled(Exception):
    """The lead has taken the request back, or made another."""


def run(attempt: Attempt) -> None:
    if evaluation := pending_evaluation(attempt.project):
        with suppress(_Cancelled):
            _Run(attempt, evaluation).finish()


class _Run:
    def __init__(self, attempt: Attempt, evaluation: Evaluation) -> None:
        self._attempt, self._project, self._evaluation = attempt, attempt.project, evaluation
        self._slices = Slices(attempt, self._require_wanted)
        self._reading = partial(self._slices.pause, _("Reading the decisions"))

    def finish(self) -> None:
        self._store(self._on_events() if self._evaluation.test else self._on_audit())

    def _on_audit(self) -> list[Tested]:
        project, evaluation = self._project, self._evaluation
        answers = {one.item: one.answers[0] for one in audit_of(project) if one.answers}
        audit = cases_of(project, answered_audit(project), self._reading)
        cases = [case._replace(answer=answers[case.item]) for case in audit if case.item in answers]
        if not cases:
            raise Refused(_("Every audit item is unsettled, has a copy that was learned, or helped to choose a model."))
        version = serving_version(project)
        evaluation.model_number, evaluation.left_out = version.number if version else 0, len(audit) - len(cases)
        return self._test(serving_learner(project, event=None), cases)

    def _on_events(self) -> list[Tested]:
        project, evaluation = self._project, self._evaluation
        items = checkable(project).filter(post__event__name__in=[*evaluation.train, *evaluation.test])
        cases = cases_of(project, items, self._reading)
        test = [case for case in cases if case.event in evaluation.test]
        tested = {case.group for case in test}
        train = [case for case in cases if case.group not in tested]
        evaluation.left_out = len(cases) - len(test) - len(train)
        if not test:
            raise Refused(_("The events to test on no longer have a decision."))
        if evaluation.train and not train:
            raise Refused(_("Every decision to train on is a near-duplicate of one to test on."))
        Random(0).shuffle(train)
        if not evaluation.deep:
            train = train[: Limits().examples]
            evaluation.learned = len(train)
            return self._test(self._taught(pretrained_encoder(project), train, cases), test)
        evaluation.learned = len(train)
        with workshop(self._attempt) as folder:
            return self._test(self._taught(str(self._tuned(train, folder)), train[:REVISITED], cases), test)

    def _tuned(self, train: Sequence[Case], folder: Path) -> Path:
        def watch(progress: Progress) -> bool:
            self._slices.pause(_("Fine-tuning"), progress.done, progress.total)
            return True

        try:
            return tune_on(self._project, [(case.question, case.answer) for case in train], folder, watch)
        except TuningError as error:
            raise Refused(_("Fine-tuning failed. {error}").format(error=error)) from None

    def _taught(self, source: str, train: Sequence[Case], every: Sequence[Case]) -> Learner[Any, Any]:
        learner = untaught(self._project, source, [case.question for case in every])
        for done, case in enumerate(train):
            self._slices.pause(_("Training"), done, len(train))
            learner.teach(case.item, learner.encode(case.question), case.answer)
        converge(learner)
        return learner

    def _test(self, learner: Learner[Any, Any], cases: Sequence[Case]) -> list[Tested]:
        tested = []
        for done, case in enumerate(cases):
            self._slices.pause(_("Testing"), done, len(cases))
            tested.append(
                Tested(case.item, case.event, learner.predict(learner.encode(case.question)).answer, case.answer)
            )
        return tested

    def _store(self, tested: Sequence[Tested]) -> None:
        project, evaluation, turns = self._project, self._evaluation, Turns(self._project)
        evaluation.examples.all().delete()  # Of an attempt that died.
        for batch in chunked(tested, _BATCH):
            examples = [self._example(one) for one in batch]
            with turns.writing(), self._attempt.publishing():
                self._require_wanted()
                left = {*project.items.filter(pk__in=[one.item_id for one in examples]).values_list("pk", flat=True)}
                MarkedAnswer.objects.bulk_create(one for one in examples if one.item_id in left)
        evaluation.sheet = sheet_of(project, tested)
        with writing(project), self._attempt.publishing():
            self._require_wanted()
            evaluation.save()
            old = project.evaluations.order_by("-pk").values_list("pk", flat=True)[KEPT:]
            project.evaluations.filter(pk__in=list(old)).delete()

    def _example(self, one: Tested) -> MarkedAnswer:
        marks = scrutiny_of(self._project.kind_name).marks(one.predicted, one.expected)
        return MarkedAnswer(
            evaluation=self._evaluation,
            item_id=one.key,
            predicted=one.predicted,
            expected=one.expected,
            right=all(mark.outcome == "right" for mark in marks),
            tags=tags_of(marks),
        )

    def _require_wanted(self) -> None:
        if not Evaluation.objects.filter(pk=self._evaluation.pk).exists():
            raise _Cancelled
