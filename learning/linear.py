"""Logistic regression as a warm-started correction to scores that are already fair.

scikit-learn's has no per-row offset, and the offset is what lets ten labels adjust a pretrained model instead of
replacing it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_softmax, softmax

from learning.protocol import Floats, Integers

_STEP = np.float32(1 / 48)  # Of a byte-sized feature, which therefore spans about ±2.6.
_BLOCK = 2048  # Rows widened to floats at a time, so that they stay in the processor's cache.
_SETTLED = 0.002  # A row that is predicted this closely has next to no pull on the weights.


def quantise(features: NDArray[np.floating]) -> NDArray[np.int8]:
    return np.clip(np.rint(features / _STEP), -127, 127).astype(np.int8)


def hash_features(rows: Iterable[Iterable[str]], buckets: int) -> NDArray[np.int32]:
    return np.array([[crc32(name.encode(errors="replace")) % buckets for name in row] for row in rows], np.int32)


@dataclass(frozen=True, slots=True)
class Rows:
    """Things to classify, one a row."""

    dense: NDArray[np.int8]  # From `quantise`.
    hashed: NDArray[np.int32]  # From `hash_features`; equally many in every row.
    prior: Floats  # Log-odds before any label: one column, or one for each class.

    def __len__(self) -> int:
        return len(self.prior)

    def __getitem__(self, index: Integers | NDArray[np.bool_] | slice) -> "Rows":
        return Rows(self.dense[index], self.hashed[index], self.prior[index])

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(
            np.concatenate([part.dense for part in parts]),
            np.concatenate([part.hashed for part in parts]),
            np.concatenate([part.prior for part in parts]),
        )


@dataclass(frozen=True, slots=True)
class Taught:
    """Rows with their right answers."""

    rows: Rows
    targets: Integers

    @classmethod
    def stack(cls, parts: Sequence["Taught"]) -> "Taught | None":
        if not parts:
            return None
        return cls(Rows.stack([part.rows for part in parts]), np.concatenate([part.targets for part in parts]))


class LinearHead:
    """With one output it answers yes or no; with more it picks one class."""

    def __init__(self, width: int, buckets: int, outputs: int, penalty: float) -> None:
        self.width = width
        self.penalty = penalty
        self.stiffness = 1.0  # Multiplies the penalty on the dense weights, which every row shares.
        self.weights = np.zeros((width + buckets, outputs), np.float32)
        self.anchor: Floats | None = None  # What the penalty pulls towards, if not zero.

    def scores(self, rows: Rows) -> Floats:
        scores = rows.prior + self.weights[self.width :][rows.hashed].sum(axis=1)
        weights = self.weights[: self.width] * _STEP
        for start in range(0, len(rows), _BLOCK):
            scores[start : start + _BLOCK] += rows.dense[start : start + _BLOCK].astype(np.float32) @ weights
        return scores

    def probabilities(self, rows: Rows) -> Floats:
        scores = self.scores(rows)
        return expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1)

    def fit(self, taught: Taught | None, steps: int) -> bool:
        """Moves towards the optimum for exactly these rows, and says whether it got there.

        The loss is convex, so the old weights only save time: a removed label is forgotten.
        """
        if taught is None or not len(taught.rows):
            self.weights[:] = 0 if self.anchor is None else self.anchor
            return True
        rows, targets = taught.rows, taught.targets
        # Most words are plainly no place. Leaving them out makes each step several times cheaper.
        active = self._errors(rows, targets) > _SETTLED
        converged = self._optimise(rows[active], targets[active], steps)
        unsettled = self._errors(rows, targets) > 10 * _SETTLED
        if (unsettled & ~active).any():
            active |= unsettled
            self._optimise(rows[active], targets[active], steps // 2)
            return False
        return converged

    def _errors(self, rows: Rows, targets: Integers) -> Floats:
        return np.abs(_log_loss(self.scores(rows), targets)[1]).max(axis=1)

    def _optimise(self, rows: Rows, targets: Integers, steps: int) -> bool:
        # Only the buckets that occur are optimised, which is a small part of the table.
        used, columns = np.unique(rows.hashed, return_inverse=True)
        starts = np.arange(len(rows) + 1) * rows.hashed.shape[1]
        sparse = csr_array((np.ones(columns.size, np.float32), columns.ravel(), starts), (len(rows), len(used)))
        transposed = sparse.T
        dense = rows.dense * _STEP
        live = np.concatenate([np.arange(self.width), self.width + used])
        centre = 0 if self.anchor is None else self.anchor[live].ravel()
        penalties = (self.penalty * np.where(live < self.width, self.stiffness, 1)).repeat(self.weights.shape[1])

        def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights = flat.reshape(len(live), -1).astype(np.float32)
            scores = rows.prior + dense @ weights[: self.width] + sparse @ weights[self.width :]
            loss, slopes = _log_loss(scores, targets)
            gradient = np.concatenate([(slopes.T @ dense).T, transposed @ slopes])
            moved = flat - centre
            return loss + float((penalties * moved) @ moved) / 2, gradient.ravel() + penalties * moved

        start = self.weights[live].ravel().astype(np.float64)
        options = {"maxiter": steps, "ftol": 1e-4, "gtol": 1e-3, "maxcor": 7}
        result = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
        self.weights[:] = 0 if self.anchor is None else self.anchor
        self.weights[live] = result.x.reshape(len(live), -1)
        return bool(result.nit < steps)


def _log_loss(scores: Floats, targets: Integers) -> tuple[float, Floats]:
    """The summed loss, and its slope with respect to each score."""
    if scores.shape[1] == 1:
        wanted = targets[:, None].astype(np.float32)
        return float((np.logaddexp(0, scores) - scores * wanted).sum(dtype=np.float64)), expit(scores) - wanted
    logs = log_softmax(scores, axis=1)
    chosen = np.arange(len(targets)), targets
    slopes = np.exp(logs)
    slopes[chosen] -= 1
    return float(-logs[chosen].sum(dtype=np.float64)), slopes
