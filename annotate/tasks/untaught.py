"""Opens a learner that knows none of a project's answers."""

from collections.abc import Iterable
from typing import Any

from annotate.models import Project
from annotate.queries.gazetteer.search import Gazetteer
from annotate.tasks.learners import open_learner
from learning.links.briefed import Briefed
from learning.protocol import Learner


def untaught(project: Project, source: str, questions: Iterable[Any]) -> Learner[Any, Any]:
    """The questions are read only by a learner that finds from them where their event is."""
    learner = open_learner(project, source)
    if isinstance(learner, Briefed):
        # Not by a `Briefing`, which would tell it every answer at once.
        learner.use(Gazetteer(project))
        learner.observe(questions)
    return learner
