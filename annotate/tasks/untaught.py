"""Opens a learner that knows none of a project's answers."""

from collections.abc import Iterable
from typing import Any

from annotate.models import Project
from annotate.queries.gazetteer.search import Gazetteer
from annotate.tasks.learners import kind_learner, open_learner
from learning.links.briefed import Briefed
from learning.protocol import Learner


def pretrained_encoder(project: Project) -> str:
    """Not the serving one, which may have been fine-tuned on any decision."""
    return project.encoder or kind_learner(project.kind_name).default_encoder(project.language)


def untaught(project: Project, source: str, questions: Iterable[Any]) -> Learner[Any, Any]:
    """The questions are read only by a learner that finds from them where their event is."""
    learner = open_learner(project, source)
    if isinstance(learner, Briefed):
        # Not by a `Briefing`, which would tell it every answer at once.
        learner.use(Gazetteer(project))
        learner.observe(questions)
    return learner
