"""The evacuation model, as the active loop drives it: the movement rule at first, and then the ensemble."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from learning.categories.features import TextEncoder
from learning.categories.wording import read_words, spoken
from learning.evacuation.ensemble import Ensemble, rule_chances
from learning.evacuation.features import VECTOR_STEP, Features, describe
from learning.evacuation.suggestions import suggest
from learning.evacuation.timeline import LABELS, UNCLEAR, Rules, Timeline
from learning.protocol import Answer, Arrays, Choices, Floats, Integers, Prediction, Restored

LEAST_EXAMPLES = 6  # Fewer cannot rank the members.
MOST_EXAMPLES = 1000  # The latest are used. A fit's time grows with the cube of their number.
_TEXTS_KEPT = 30_000  # So that an author who comes round again is not embedded again.
_SCORED_TOGETHER = 500


class EvacuationLearner:
    def __init__(self, encoder: TextEncoder, rules: Rules) -> None:
        self.ensemble: Ensemble | None = None
        self._rules = rules
        self._width = encoder.width // 2
        self._embed = lru_cache(_TEXTS_KEPT)(partial(_embed, encoder))
        self._basis = f"{encoder.identity} {rules}"
        self._examples: dict[int, tuple[Features, int]] = {}
        self._changed = False

    def encode(self, timeline: Timeline, /) -> Features:
        return describe(timeline, self._rules, self._embed, self._width)

    def teach(self, key: int, features: Features, answer: Answer) -> None:
        self._examples.pop(key, None)
        self._examples[key] = features, LABELS.index(answer["label"])
        self._changed = True

    def forget(self, key: int) -> None:
        self._changed |= self._examples.pop(key, None) is not None

    def fit(self, *, complete: bool) -> bool:
        """Starts afresh, so nothing is left of a forgotten author."""
        examples = list(self._examples.values())[-MOST_EXAMPLES:]
        known = self.ensemble.examples if self.ensemble else 0
        if len(examples) < known and not complete:
            return True
        if len(examples) < LEAST_EXAMPLES:
            self.ensemble = None
        elif self._changed:
            authors, labels = zip(*examples, strict=True)
            self.ensemble = Ensemble.fit(authors, np.array(labels), self._rules.period_days)
        self._changed = False
        return True

    def predict(self, features: Features) -> Prediction:
        chances = self._consult([features])[0][0]
        best = int(chances.argmax())
        label, chance = LABELS[best], float(chances[best])
        evidence = []
        if self.ensemble and label not in (UNCLEAR, features.verdict.label):
            key = self.ensemble.telling_post(features, best)
            evidence = [] if key is None else [key]
        return Prediction(suggest(features.verdict, label, chance, evidence), chance)

    def choices(self, features: Sequence[Features]) -> Choices:
        starts = range(0, len(features), _SCORED_TOGETHER)
        chances, votes = zip(*(self._consult(features[at : at + _SCORED_TOGETHER]) for at in starts), strict=True)
        items, weights = np.arange(len(features)), np.ones(len(features), np.float32)
        return Choices(np.concatenate(chances), items, weights, votes=np.concatenate(votes) if self.ensemble else None)

    def state(self) -> Arrays:
        return {"basis": np.array(self._basis), **(self.ensemble.state() if self.ensemble else {})}

    def restore(self, state: Arrays) -> Restored:
        if str(state.get("basis")) != self._basis:
            return Restored.NOTHING
        self.ensemble = Ensemble.restored(state) if "weights" in state else None
        return Restored.ALL

    def _consult(self, authors: Sequence[Features]) -> tuple[Floats, Integers]:
        """For each author, every label's chance and every committee member's vote."""
        by_rule = rule_chances([author.verdict for author in authors])
        if self.ensemble is None:
            return by_rule, by_rule.argmax(axis=1)[:, None]
        scores = self.ensemble.member_scores(authors)
        return self.ensemble.chances(scores, authors), np.vstack([scores, by_rule[None]]).argmax(axis=2).T


def _embed(encoder: TextEncoder, text: str) -> NDArray[np.int8]:
    """The last layer alone, at unit length."""
    vector = encoder.embed(spoken(read_words(text)) or ".")[0][encoder.width // 2 :]
    steps = vector / max(float(np.linalg.norm(vector)), 1e-6) / VECTOR_STEP
    return np.clip(np.rint(steps), -127, 127).astype(np.int8)
