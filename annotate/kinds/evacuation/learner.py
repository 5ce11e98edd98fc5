"""The model of an evacuation project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Sequence

from annotate.kinds.categories import learner as categories
from annotate.kinds.supplies import Supplies
from learning.categories.metrics import macro_f1
from learning.evacuation.classifier import EvacuationLearner
from learning.evacuation.timeline import Rules
from learning.protocol import Answer

default_encoder = categories.default_encoder


def score(pairs: Sequence[tuple[Answer, Answer]]) -> float | None:
    return macro_f1(({"labels": [ours["label"]]}, {"labels": [theirs["label"]]}) for ours, theirs in pairs)


def make_learner(supplies: Supplies, codes: Sequence[str]) -> EvacuationLearner:
    return EvacuationLearner(supplies.encoder(), Rules.of(supplies.settings))
