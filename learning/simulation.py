"""Replays labelled posts through the active loop, with their labels standing in for an annotator."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from learning.links.briefed import Briefed
from learning.loop import MOST_FITS, ActiveLoop, Limits
from learning.protocol import Answer, Learner
from learning.strategies import Strategy

POINT_EVERY = 25
BATCH = 3  # Picks between two fits. An annotator with one item prefetched is about this far ahead of the model.
_ROTATED_PER_LABEL = 16


class Example(NamedTuple):
    question: Any  # A `protocol.Question`, of the sort that the learner takes.
    answer: Answer


class Point(NamedTuple):
    labels: int
    score: float


# (predicted, expected) pairs -> the kind's score
Scorer = Callable[[Sequence[tuple[Answer, Answer]]], float | None]


def converge(learner: Learner[Any, Any]) -> None:
    """Fits until nothing more is gained, as a worker does over its next few runs."""
    for _ in range(MOST_FITS):
        if learner.fit(complete=True):
            return


def simulate(
    learner: Learner[Any, Any],
    strategy: Strategy,
    pool: Sequence[Example],
    test: Sequence[Example],
    score: Scorer,
    *,
    budget: int,
    seed: int,
    batch: int = BATCH,
    limits: Limits | None = None,
) -> Iterator[Point]:
    """Scores `test` after every 25 labels and after the last. `batch` labels are picked between two fits."""
    loop = ActiveLoop(learner, strategy, seed, limits)
    if isinstance(learner, Briefed):
        learner.observe(example.question for example in pool)
    held_out = [(learner.encode(example.question), example.answer) for example in test]
    rotation = cycle(np.random.default_rng(seed).permutation(len(pool)).tolist())
    labelled: set[int] = set()

    def rotate(count: int, *, until_full: bool) -> None:
        for key in islice((key for key in islice(rotation, len(pool)) if key not in labelled), count):
            loop.offer(key, pool[key].question)
            if until_full and loop.candidates.full:
                return

    rotate(len(pool), until_full=True)
    budget = min(budget, len(pool))
    while len(labelled) < budget:
        point = min(budget, (len(labelled) // POINT_EVERY + 1) * POINT_EVERY)
        while len(labelled) < point:
            for key in loop.rank(min(batch, point - len(labelled))):
                loop.teach(key, *pool[key])
                labelled.add(key)
            learner.fit(complete=True)
            rotate(batch * _ROTATED_PER_LABEL, until_full=False)
        converge(learner)
        yield Point(point, score([(learner.predict(post).answer, answer) for post, answer in held_out]) or 0.0)
