"""Corrects the text's chances of each grade by where and when a post was sent.

It is ridge regression on linear and Gaussian-kernel features. That has a closed form, so a refit is quick and needs no
warm start, and with no labels the correction is nil.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve
from scipy.spatial.distance import cdist

from learning.geography import Doubles, unit_vectors
from learning.protocol import Arrays, Integers
from learning.relevance.decay import STRETCHED, Curve, Decay, fit_decay
from learning.relevance.grades import VALUES
from learning.relevance.situation import Situation

EVENT_TYPES = ("flood", "wildfire", "earthquake", "storm", "explosion", "epidemic")
_VALUES = np.array(list(VALUES.values()))
# Until there are labels enough to fit curves: down by two thirds at 200 km, or after a week.
_USUAL = (Curve(STRETCHED, (1, 1 / 200, 0.5)), Curve(STRETCHED, (1, 1 / 168, 0.5)))
_TILT = 1.0  # How far those move the log-odds of the top grade against the lowest, before any label.
_MIDDLING = np.array(20.0)  # Kilometres or hours. An unknown distance starts out as this.
_TUNED_SHARE = 0.4  # Fixed: that encoder has seen the examples, so a fitted share would be too large.
_LANDMARKS = 300
_NARROWNESS = 0.1
_LINEAR_PENALTY = 30.0
_STIFF_UNTIL = 100  # Labels. With fewer, the kernel would learn each one's accidents.
_BEND = 0.02
_MOST_LEFT_OUT = 2000
_KM, _HOURS, _NEARBY, _FLAGS = 0, 1, slice(2, 7), slice(7, None)


def surroundings(situation: Situation) -> Doubles:
    """A situation as a row of numbers."""
    of_type = [situation.event_type == name for name in EVENT_TYPES]
    flags = [*of_type, *np.nan_to_num(unit_vectors(situation.centre)), situation.linked]
    return np.array([situation.km, situation.hours, *situation.nearby, *flags], dtype=float)


class Evidence(NamedTuple):
    """A row for each post."""

    chances: Doubles  # Of each grade, from the words alone. Out of fold, for a post that is being fitted to.
    tuned: Doubles  # A fine-tuned encoder's own score; NaN with none.
    surroundings: Doubles


def scores_of(chances: Doubles) -> Doubles:
    return _confined(chances @ _VALUES)


def _confined(scores: Doubles) -> Doubles:
    """Bent into 0 to 1. Clipping would tie the clearest posts, and those are the ones that a responder ranks."""
    return _BEND * (np.logaddexp(0, scores / _BEND) - np.logaddexp(0, (scores - 1) / _BEND))


class Stack:
    def __init__(self) -> None:
        self.decays: Sequence[Decay | None] = (None, None)  # In space and in time, as last fitted.
        self._curves = _USUAL
        self._landmarks = self._weights = np.zeros((0, 0))

    def chances(self, evidence: Evidence) -> Doubles:
        """Each row adds up to 1, but a regression can overshoot, so one chance may lie a little outside 0 to 1."""
        chances = _prior(evidence)
        if self._weights.size:
            chances += self._design(self._inputs(evidence)) @ self._weights
        # A score between two grades is shared between them.
        tuned = _prior(evidence._replace(chances=np.clip(1 - 2 * abs(evidence.tuned[:, None] - _VALUES), 0, 1)))
        # An encoder that learned from past projects is all there is to go by until this one has labels.
        own = (1 - _TUNED_SHARE) * len(self._landmarks) / _LANDMARKS
        return np.where(np.isnan(tuned), chances, own * chances + (1 - own) * tuned)

    def fit(self, evidence: Evidence, grades: Integers) -> tuple[Doubles, Doubles]:
        """Returns the scores of some examples, each as if it had been left out, and their grades' scores."""
        truth = _VALUES[grades]
        self.decays = [fit_decay(distances, truth) for distances in _distances(evidence)]
        space, time = (decay.curves[0] if decay else usual for decay, usual in zip(self.decays, _USUAL, strict=True))
        self._curves = space, time
        inputs = self._inputs(evidence)
        shuffled = np.random.default_rng(0).permutation(len(grades))
        self._landmarks = inputs[shuffled[:_LANDMARKS]]
        design = self._design(inputs)
        among = design[shuffled[:_LANDMARKS], -len(self._landmarks) :] + 1e-4 * np.eye(len(self._landmarks))
        penalty = block_diag(_LINEAR_PENALTY * np.eye(1 + inputs.shape[1]), (1 + _STIFF_UNTIL / len(truth)) * among)
        system = cho_factor(design.T @ design + penalty)
        misses = np.eye(len(_VALUES))[grades] - _prior(evidence)
        self._weights = cho_solve(system, design.T @ misses)

        some = shuffled[:_MOST_LEFT_OUT]
        leverage = np.einsum("ij,ji->i", design[some], cho_solve(system, design[some].T))
        errors = (misses[some] - design[some] @ self._weights) @ _VALUES / (1 - leverage)
        return _confined(truth[some] - errors), truth[some]

    def state(self) -> dict[str, Any]:
        return {"curves": np.array(json.dumps(self._curves)), "landmarks": self._landmarks, "weights": self._weights}

    def restore(self, state: Arrays) -> None:
        space, time = (Curve(*curve) for curve in json.loads(str(state["curves"])))
        self._curves, self._landmarks, self._weights = (space, time), state["landmarks"], state["weights"]

    def _inputs(self, evidence: Evidence) -> Doubles:
        """On fixed scales, since a few labels give no spread to go by. What is unknown is 0, and flagged."""
        chances, _, around = evidence
        pairs = zip(self._curves, _distances(evidence), strict=True)
        decays = [curve.at(distances) - curve.at(_MIDDLING) for curve, distances in pairs]
        measured = np.column_stack(
            [
                *(4 * decay for decay in decays),
                (np.log1p(around[:, _KM]) - 3) / 4,
                np.arcsinh(around[:, _HOURS]) / 8,
                (np.log1p(around[:, _NEARBY]) - [1.5, 2, 2, 3, 5]) / [3, 3, 3, 4, 5],
            ]
        )
        unknown = np.isnan(around[:, [_KM, _HOURS]])
        worded = [2 * chances - 2 / 3, (np.log(chances.clip(1e-4)) + 2) / 6]
        return np.column_stack([*worded, np.nan_to_num(measured), 0.7 * unknown, 0.7 * around[:, _FLAGS]])

    def _design(self, inputs: Doubles) -> Doubles:
        likeness = np.exp(-_NARROWNESS * cdist(inputs, self._landmarks, "sqeuclidean"))
        return np.column_stack([np.ones(len(inputs)), inputs, likeness])


def _distances(evidence: Evidence) -> tuple[Doubles, Doubles]:
    return evidence.surroundings[:, _KM], abs(evidence.surroundings[:, _HOURS])


def _prior(evidence: Evidence) -> Doubles:
    """The text's chances, moved up for a post that is near and fresh and down for one that is far or late."""
    pairs = zip(_USUAL, _distances(evidence), strict=True)
    nearness = np.sum([np.nan_to_num(curve.at(distances) - 0.5) for curve, distances in pairs], axis=0)
    tilted = evidence.chances * np.exp(_TILT * np.outer(nearness, _VALUES))
    return tilted / tilted.sum(axis=1, keepdims=True)
