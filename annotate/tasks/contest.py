"""Compares a fine-tuned encoder with the one that serves, each under a fast head, on decisions that neither has met."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.kinds.base import Answer
from annotate.models import Project, TunedModel
from annotate.queries.curriculum import Decided, examples_of, material_for
from annotate.queries.tuning import REVISITED, serving_model
from annotate.tasks.learners import encoder_of, kind_learner, open_learner
from annotate.tasks.tuning_plan import syllabus_of
from inference.store import FLOAT_GRAPH, GRAPH
from learning.loop import Limits
from learning.protocol import Learner, Question
from learning.simulation import converge
from learning.storage import dump_head, load_head

INT8_TOLERANCE = 0.003  # Of the score. A difference this small is one or two held-out answers.
_BETWEEN_TUNED = 500  # Labels for the heads when both encoders are fine-tuned, and so owe little to theirs.
_REPORT_EVERY = 50

Examples = Sequence[tuple[Question, Answer]]


class Result(NamedTuple):
    encoder: Path  # With the one graph that is to serve.
    int8: bool
    score: float | None
    rival_score: float | None
    held_out: int

    @property
    def better(self) -> bool:
        return self.score is not None and (self.rival_score is None or self.score > self.rival_score)


def contest(model: TunedModel, exported: Path, report: Callable[[int, int], object]) -> Result:
    """The serving head has learned the held-out decisions, so both sides get a new one."""
    material = material_for(model.project)
    project, lesson = material.projects[0], syllabus_of(material.projects[0]).lesson
    judges = model.chosen_by.filter(audit=False)
    held = list(map(Decided._make, judges.values_list("pk", "project", "post__event__name", "fingerprint", "changed")))
    withheld = {one.fingerprint for one in held}
    own = [one for one in material.taught if one.project == project.pk and one.fingerprint not in withheld]
    test = [(asked, answer) for __, asked, answer in examples_of(material.projects, held) if lesson(asked, answer)]
    if not test:
        raise Refused(
            _("No held-out decision is left to judge the model by. Discard the fine-tune, and start another.")
        )
    most = _BETWEEN_TUNED if serving_model(project) else Limits().examples
    rivals = [(asked, answer) for __, asked, answer in examples_of([project], own[-most:])]

    ours = rivals[-REVISITED:]
    trial = _Trial(project, test, report, total=len(rivals) + len(ours) + 3 * len(test))
    rival_score = trial.score(trial.taught(encoder_of(project), rivals))
    # The two have one name, so a head that is made on one fits the other.
    int8, exact = (_only(exported, graph, model.name) for graph in (GRAPH, FLOAT_GRAPH))
    learner, exact_learner = trial.taught(str(int8), ours), open_learner(project, str(exact))
    load_head(exact_learner, dump_head(learner))
    score, exact_score = trial.score(learner), trial.score(exact_learner)
    if score is not None and exact_score is not None and score < exact_score - INT8_TOLERANCE:
        return Result(exact, False, exact_score, rival_score, len(test))
    return Result(int8, True, score, rival_score, len(test))


class _Trial:
    def __init__(self, project: Project, test: Examples, report: Callable[[int, int], object], total: int) -> None:
        self._project, self._test, self._report = project, test, report
        self._done, self._total = 0, total

    def taught(self, source: str, examples: Examples) -> Learner[Any, Any]:
        learner = open_learner(self._project, source)
        for key, (question, answer) in enumerate(examples):
            learner.teach(key, self._encode(learner, question), answer)
        converge(learner)
        return learner

    def score(self, learner: Learner[Any, Any]) -> float | None:
        pairs = [(learner.predict(self._encode(learner, asked)).answer, answer) for asked, answer in self._test]
        return kind_learner(self._project.kind_name).score(pairs)

    def _encode(self, learner: Learner[Any, Any], question: Question) -> Any:
        if self._done % _REPORT_EVERY == 0:
            self._report(self._done, self._total)
        self._done += 1
        return learner.encode(question)


def _only(exported: Path, graph: str, name: str) -> Path:
    others = {GRAPH, FLOAT_GRAPH} - {graph}
    folder = exported.with_name(f"only-{graph}") / name
    return shutil.copytree(exported, folder, ignore=lambda *__: others, copy_function=os.link)
