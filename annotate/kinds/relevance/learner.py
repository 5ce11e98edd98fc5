"""The model of a relevance project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotate.kinds.base import Label
from annotate.kinds.categories.learner import default_encoder as default_encoder
from annotate.kinds.supplies import Supplies
from learning.lessons import Syllabus
from learning.protocol import Answer
from learning.relevance.grades import score_of
from learning.relevance.learner import RelevanceLearner
from learning.relevance.lessons import relevance_syllabus
from learning.relevance.measures import r_squared


def score(pairs: Sequence[tuple[Answer, Answer]]) -> float | None:
    return r_squared([score_of(predicted) for predicted, _ in pairs], [score_of(expected) for _, expected in pairs])


small_base = default_encoder


def syllabus(labels: Sequence[Label], settings: Mapping[str, Any]) -> Syllabus:
    return relevance_syllabus(settings["cleaning"])


def make_learner(supplies: Supplies, codes: Sequence[str]) -> RelevanceLearner:
    # The grades' names all say "related", and would only make the descriptions alike.
    descriptions = {label["code"]: label.get("description") or label["name"] for label in supplies.labels}
    return RelevanceLearner(supplies.encoder(), descriptions, supplies.settings["cleaning"])
