"""The relevance learner: a classifier of the words, whose chances `stack` corrects by place and time."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from learning.categories.classifier import CategoryLearner
from learning.categories.features import PostFeatures, TextEncoder
from learning.geography import Doubles
from learning.protocol import Answer, Arrays, Choices, Prediction, Restored
from learning.relevance.grades import DECIMALS, RELEVANT, TUNED_TAG, VALUES
from learning.relevance.measures import measure
from learning.relevance.situation import Situated
from learning.relevance.stack import Evidence, Stack, scores_of, surroundings

# Raise this when the stack's inputs change: a stored head means nothing on other ones.
LAYOUT = 1

_GRADES = list(VALUES)
_STACKED = 6000  # The latest examples. The stack has few weights, so more would only slow each refit.
_FEWEST_LEFT_OUT = 20
_STACK = "stack_"


class Features(NamedTuple):
    words: PostFeatures | None  # None where the question gave `chances` instead.
    chances: tuple[float, ...]
    surroundings: Doubles

    @property
    def nbytes(self) -> int:
        return self.surroundings.nbytes + (self.words.nbytes if self.words else 0)


class RelevanceLearner:
    """A `learning.protocol.Learner`. `descriptions` says what each grade covers, for before there are labels."""

    def __init__(self, encoder: TextEncoder, descriptions: Mapping[str, str], cleaning: str = "auto") -> None:
        self._text = CategoryLearner(encoder, {grade: descriptions[grade] for grade in _GRADES}, cleaning=cleaning)
        self._tuned = list(encoder.tags) == [TUNED_TAG]
        self._stack = Stack()
        self._examples: dict[int, tuple[Features, int]] = {}
        self._report = "{}"
        self._restored = False

    def encode(self, question: Situated) -> Features:
        words = None if question.text_chances else self._text.encode(question.posting)
        return Features(words, question.text_chances, surroundings(question.situation))

    def teach(self, key: int, features: Features, answer: Answer) -> None:
        self._examples.pop(key, None)
        self._examples[key] = features, _GRADES.index(answer["grade"])
        if features.words:
            self._text.teach(key, features.words, {"labels": [answer["grade"]]})

    def forget(self, key: int) -> None:
        self._examples.pop(key, None)
        self._text.forget(key)

    def fit(self, *, complete: bool) -> bool:
        converged = self._text.fit(complete=complete)
        if complete or not self._restored:
            self._restored = False
            self._refit_stack()
        return converged

    def predict(self, features: Features) -> Prediction:
        (chances,) = self._stack.chances(self._evidence([features]))
        answer: Answer = {"grade": _GRADES[chances.argmax()], "score": round(float(scores_of(chances)), DECIMALS)}
        if features.words and any(features.words.posting.clips):
            clips = self._text.frame_probabilities(features.words)
            answer["frames"] = [scores_of(frames.astype(float)).round(3).tolist() for frames in clips]
        return Prediction(answer, float(_proper(chances).max()))

    def support(self, features: Features, answer: Answer) -> float:
        """How far the post backs the answer's grade, for explaining it."""
        return float(self._stack.chances(self._evidence([features]))[0, _GRADES.index(answer["grade"])])

    def choices(self, features: Sequence[Features]) -> Choices:
        """Doubt is the squared error to expect, so doubt between the two ends counts most."""
        chances, values = _proper(self._stack.chances(self._evidence(features))), np.array([*VALUES.values()])
        doubt = (chances @ values**2 - (chances @ values) ** 2).astype(np.float32)
        return Choices(
            np.column_stack([1 - doubt, doubt]), np.arange(len(features)), np.ones(len(features), np.float32)
        )

    def state(self) -> Arrays:
        """Its "report" is JSON for the lead's page, which reads it from the stored head."""
        own = {"layout": np.array(LAYOUT), **self._stack.state()}
        return {**self._text.state(), **{_STACK + name: own[name] for name in own}, "report": np.array(self._report)}

    def restore(self, state: Arrays) -> Restored:
        own = {name.removeprefix(_STACK): state[name] for name in state if name.startswith(_STACK)}
        if own.get("layout") != LAYOUT or (restored := self._text.restore(state)) is Restored.NOTHING:
            return Restored.NOTHING
        self._stack.restore(own)
        self._report, self._restored = str(state["report"]), True
        return restored

    def _refit_stack(self) -> None:
        self._stack, self._report = Stack(), "{}"
        if not (keys := list(self._examples)[-_STACKED:]):
            return
        # The classifier is all but perfect on what it has learned. Stacked on that, the stack would ignore the rest.
        unseen = self._text.out_of_fold()
        features, grades = zip(*(self._examples[key] for key in keys), strict=True)
        chances = np.array([each.chances or unseen[key] for key, each in zip(keys, features, strict=True)], float)
        around = np.array([each.surroundings for each in features])
        left_out = self._stack.fit(Evidence(chances, np.full(len(keys), np.nan), around), np.array(grades))
        report: dict[str, Any] = {"decays": [decay and decay.plotted() for decay in self._stack.decays]}
        # A fine-tuned encoder has seen every example, so none can be left out of it.
        if len(keys) >= _FEWEST_LEFT_OUT and not self._tuned:
            report["left_out"] = measure(*left_out)._asdict()
            scores, truth = left_out
            report["relevant"] = scores[truth == VALUES[RELEVANT]].round(4).tolist()
        self._report = json.dumps(report)

    def _evidence(self, features: Sequence[Features]) -> Evidence:
        chances = np.array([each.chances or (0,) * len(_GRADES) for each in features], float)
        tuned = np.full(len(features), np.nan)
        if words := {at: each.words for at, each in enumerate(features) if each.words}:
            chances[list(words)] = self._text.probabilities(list(words.values()))
            if self._tuned:
                tuned[list(words)] = expit([each.logits[0] for each in words.values()])
        return Evidence(chances, tuned, np.array([each.surroundings for each in features]))


def _proper(chances: Doubles) -> Doubles:
    clipped = chances.clip(1e-3, 1)
    return clipped / clipped.sum(axis=-1, keepdims=True)
