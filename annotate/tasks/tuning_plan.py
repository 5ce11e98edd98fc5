"""Decides what a fine-tune starts from and what it is shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Protocol, cast

from django.utils.translation import gettext as _

from annotate.actions.tuned_models import publish_plan
from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.kinds.base import Answer, Label
from annotate.models import Project, TunedModel
from annotate.queries.curriculum import Decided, Material, examples_of, material_for, parent_for, unlabelled_texts
from annotate.queries.tuning import base_choice, named_base, tuning_of
from annotate.tasks.learners import kind_learner
from inference.tuning.plan import PLAN, Plan, Progress
from inference.tuning.process import fine_tune, has_cuda
from learning import curriculum
from learning.lessons import Syllabus
from learning.protocol import Question

MOST_UNLABELLED = 20_000
_ENGLISH_ON_A_GPU, _OTHERS_ON_A_GPU = "FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base"


class TunedKind(Protocol):
    """What the module `learner` also has, in a kind that is `tuned_by` some score."""

    def small_base(self, language: str) -> str:
        """One that a CPU can fine-tune in minutes."""

    def syllabus(self, labels: Sequence[Label], settings: Mapping[str, Any]) -> Syllabus: ...


def syllabus_of(project: Project) -> Syllabus:
    return cast(TunedKind, kind_learner(project.kind_name)).syllabus(project.labels, project.settings)


def base_of(project: Project) -> str:
    if chosen := named_base(project):
        return chosen
    if has_cuda():
        return _ENGLISH_ON_A_GPU if project.language == Project.Language.ENGLISH else _OTHERS_ON_A_GPU
    return cast(TunedKind, kind_learner(project.kind_name)).small_base(project.language)


def tune_on(
    project: Project,
    examples: Iterable[tuple[Question, Answer]],
    folder: Path,
    go_on: Callable[[Progress], bool] = lambda progress: True,
) -> Path:
    """Fine-tunes the project's base in an empty folder, and stores nothing. The project need not be saved.

    Returns the encoder's folder, for `open_learner(project, str(folder))`.
    """
    shown = curriculum.afresh(list(examples))
    return fine_tune(_plan(project, base_of(project), shown.examples, shown), folder, go_on=go_on)


def _plan(
    project: Project, base: str, examples: Iterable[tuple[Question, Answer]], shown: curriculum.Curriculum[Any]
) -> Plan:
    """With no base, it goes on from the run's parent."""
    syllabus, dice = syllabus_of(project), Random(0)
    taught = [(example, lesson) for example in examples if (lesson := syllabus.lesson(*example))]
    lessons = [lesson for __, lesson in taught]
    variants = [syllabus.variant(*example, dice) for example, __ in taught] if shown.epochs > 1 else []
    layers = syllabus.layers if base and not named_base(project) and not has_cuda() else None
    objective, tags = syllabus.objective, syllabus.tags
    return Plan(base, objective, tags, lessons, shown.epochs, shown.pace, variants=variants, layers=layers)


def make_plan(attempt: Attempt, model: TunedModel, folder: Path) -> None:
    """Stores it, so that a resumed run is shown what the interrupted one was."""
    material = material_for(attempt.project)
    project = material.projects[0]
    parent = None if model.afresh else parent_for(material)
    new = material.new_to(parent)
    shown = _update(material, new, model.number) if parent else curriculum.afresh(new)
    examples = ((question, answer) for __, question, answer in examples_of(material.projects, shown.examples))
    base = parent.base if parent else base_of(project)
    plan = _plan(project, "" if parent else base, examples, shown)
    if not plan.lessons and not parent:
        raise Refused(_("None of the decisions can be learned: they have no text, or labels that this project lacks."))
    # Only from the base: it would undo what a fine-tuned model has learned.
    unlabelled = unlabelled_texts(project, MOST_UNLABELLED) if tuning_of(project).pretrain and not parent else []
    replace(plan, unlabelled=unlabelled).write(folder)
    publish_plan(
        attempt,
        model,
        folder / PLAN,
        [one.item for one in material.held_out],
        decided=project.decided_count,
        base=base,
        choice=base_choice(project),
        parent=parent,
        pretrained=parent.pretrained if parent else len(unlabelled),
        data=_data(material),
        new=len(new),
        replayed=shown.replayed,
    )


def _update(material: Material, new: Sequence[Decided], seed: int) -> curriculum.Curriculum[Decided]:
    earlier: dict[Hashable, list[Decided]] = defaultdict(list)
    for one in sorted(set(material.taught) - set(new)):
        earlier[one.project, one.event].append(one)
    return curriculum.update(new, earlier, seed)


def _data(material: Material) -> list[dict[str, Any]]:
    return [
        {"project": project.pk, "name": project.name, "clock": project.clock, "events": events}
        for project in material.projects
        if (events := Counter(one.event for one in material.taught if one.project == project.pk))
    ]
