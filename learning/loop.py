"""The active loop, for any learner. The worker and the simulation both drive this."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic

import numpy as np

from learning.cache import Encoded, FeatureCache
from learning.duplicates import WIDTH, sketch
from learning.protocol import Answer, F, Floats, Illustrated, Learner, Prediction, Q, Question
from learning.strategies import Pool, Strategy

MOST_FITS = 10  # In a row on the same labels. A head that has not converged by then is close enough.
_MB = 1_000_000
_TAKEN_KEPT = 3000  # Near-duplicates of this many of the latest items are held back.


@dataclass(frozen=True)
class Limits:
    candidates: int = 2000
    candidate_bytes: int = 50 * _MB
    examples: int = 12_000
    example_bytes: int = 170 * _MB


class ActiveLoop(Generic[Q, F]):
    """Holds the latest examples, and a working set of candidates in which the least useful make way for new ones."""

    def __init__(self, learner: Learner[Q, F], strategy: Strategy, seed: int = 0, limits: Limits | None = None) -> None:
        limits = limits or Limits()
        self.learner = learner
        self.candidates = FeatureCache[F](limits.candidates, limits.candidate_bytes)
        self.examples = FeatureCache[F](limits.examples, limits.example_bytes)
        self._strategy = strategy
        self._rng = np.random.default_rng(seed)
        self._taken: dict[int, Floats] = {}

    @property
    def nbytes(self) -> int:
        return self.candidates.nbytes + self.examples.nbytes

    def offer(self, key: int, question: Q) -> None:
        """Makes an unlabelled item a candidate, at least until the next ranking."""
        self._taken.pop(key, None)
        entry = self._encode(key, question)
        if entry is not self.candidates.entries.get(key):
            self.candidates.put(key, entry)

    def withdraw(self, keys: Iterable[int]) -> None:
        """These have gone to a person, so neither they nor their near-duplicates should go to another."""
        for key in keys:
            if entry := self.candidates.pop(key):
                self._take(key, entry)

    def teach(self, key: int, question: Q, answer: Answer) -> None:
        """Adds or replaces an example. The learner's next fit uses it."""
        entry = self._encode(key, question)
        self.candidates.pop(key)
        self._take(key, entry)
        self.examples.put(key, entry)
        self.learner.teach(key, entry.features, answer)
        for dropped in self.examples.trim():
            self.learner.forget(dropped)

    def forget(self, key: int) -> bool:
        """Removes an example, and says whether there was one."""
        self.learner.forget(key)
        return self.examples.pop(key) is not None

    def rank(self, count: int) -> list[int]:
        """The best candidates to label next, best first. The worst are dropped if there are too many."""
        keys, entries = list(self.candidates.entries), list(self.candidates.entries.values())
        if not keys:
            return []
        pool = Pool(
            choices=self.learner.choices([entry.features for entry in entries]),
            sketches=np.array([entry.sketch for entry in entries]),
            taken=np.array(list(self._taken.values()), np.float32).reshape(-1, WIDTH),
        )
        order = [keys[position] for position in self._strategy(pool, count, self._rng)]
        self.candidates.reorder(reversed(order))
        self.candidates.trim()
        return order[: min(count, len(self.candidates.entries))]

    def suggest(self, key: int) -> Prediction:
        """The current model's answer for a candidate."""
        return self.learner.predict(self.candidates.entries[key].features)

    def _take(self, key: int, entry: Encoded[F]) -> None:
        self._taken[key] = entry.sketch
        if len(self._taken) > _TAKEN_KEPT:
            del self._taken[next(iter(self._taken))]

    def _encode(self, key: int, question: Q) -> Encoded[F]:
        digest = hash(pickle.dumps(question))
        kept = self.candidates.entries.get(key) or self.examples.entries.get(key)
        if kept and kept.digest == digest:
            return kept
        return Encoded(self.learner.encode(question), sketch(_wording(question)), digest)


def _wording(question: Question) -> str:
    if isinstance(question, str):
        return question
    return question.with_captions if isinstance(question, Illustrated) else question.post
