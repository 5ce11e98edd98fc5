"""Class-weighted logistic regression on an embedding and n-grams, as a warm-started correction to a prior.

`learning.linear.LinearHead` serves words, which all have equally many features and count the same. Posts do not.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array
from scipy.special import expit, log_softmax, softmax

from learning.categories.features import BUCKETS, Rows
from learning.protocol import Floats, Integers

_PENALTY = 0.7
# A fine-tuned encoder has learned the examples already, so what it still gets wrong of them is mostly noise.
_TUNED_PENALTY = 3.0
_FEWEST_STEPS, _MOST_STEPS = 8, 25
_WORK = 200_000  # Rows times steps in one fit: about a second.
_RARE = 2  # A class is weighted up until it has half the weight of the commonest.
_HEAVIEST = 10
_SMOOTHING = 4  # Examples' worth of belief that an n-gram says nothing of the class.
_MOST_GRAMS = 30_000  # The commonest are kept. The optimiser's time grows with their number.


def probabilities(scores: Floats, *, multiple: bool) -> Floats:
    return expit(scores) if multiple else softmax(scores, axis=1)


def several(scores: Floats, *, never_empty: bool) -> NDArray[np.bool_]:
    """For each row, the labels that are likelier than not, and the best one in any case if it must have one."""
    chosen = scores > 0
    chosen[np.arange(len(scores)), scores.argmax(axis=1)] |= never_empty
    return chosen


def losses(scores: Floats, targets: Floats, *, multiple: bool) -> Floats:
    """The log loss, with a column for each class."""
    return np.logaddexp(0, scores) - scores * targets if multiple else -log_softmax(scores, axis=1) * targets


def class_weights(targets: Floats, *, multiple: bool) -> Floats:
    """With several labels a post, a label is weighed against its own absence."""
    counts = targets.sum(axis=0)
    rivals = len(targets) - counts if multiple else counts.max()
    return np.where(counts > 0, np.clip(rivals / (_RARE * np.maximum(counts, 1)), 1, _HEAVIEST), 1).astype(np.float32)


@dataclass(frozen=True)
class Head:
    multiple: bool
    tags: Integers | None  # The encoder's tag for each class, if it was fine-tuned for them.
    dense: Floats
    bias: Floats
    buckets: Integers  # Those with a weight, in order.
    sparse: Floats  # A row for each of them.
    tilt: Floats  # The part of each class's score that is owed to its weight in training.

    def scores(self, rows: Rows) -> Floats:
        """What labels are chosen by. Less `tilt`, they are log-odds."""
        occurring, columns = np.unique(rows.sparse.indices, return_inverse=True)
        sparse = csr_array((rows.sparse.data, columns, rows.sparse.indptr), (len(rows.dense), len(occurring)))
        scores = rows.dense @ self.dense + sparse @ self._at(occurring) + self.bias
        return scores if self.tags is None else scores + rows.logits[:, self.tags]

    def refitted(self, anchor: "Head", rows: Rows, targets: Floats) -> tuple["Head", bool]:
        """A bounded number of steps from this head, and whether they reached the optimum.

        `targets` has a row for each post. The penalty pulls towards `anchor`, and the loss is convex, so this head's
        own weights only save time: a removed label is forgotten.
        """
        heavier = class_weights(targets, multiple=self.multiple)
        wanted, shares = targets[rows.posts], rows.shares[:, None]
        weights = shares * (1 + wanted * (heavier - 1) if self.multiple else (wanted @ heavier)[:, None])

        # Centred and scaled, every encoder's vectors suit the same penalty.
        centre = rows.shares @ rows.dense / len(targets)
        dense = rows.dense - centre
        scale = 1 / max(float(rows.shares @ np.einsum("ij,ij->i", dense, dense) / len(targets)) ** 0.5, 0.01)
        used, telling = _telling(rows, wanted * shares, multiple=self.multiple)
        sparse = rows.sparse[:, used] @ diags_array(telling)
        transposed, prior, width = sparse.T, anchor.scores(rows), len(centre)
        penalty = _PENALTY if self.tags is None else _TUNED_PENALTY

        def objective(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            moved = flat.astype(np.float32).reshape(-1, len(heavier))
            scores = prior + dense @ (scale * moved[:width]) + sparse @ moved[width:-1] + moved[-1]
            loss = (losses(scores, wanted, multiple=self.multiple) * weights).sum(dtype=np.float64)
            slopes = (probabilities(scores, multiple=self.multiple) - wanted) * weights
            parts = [scale * (slopes.T @ dense).T, transposed @ slopes, slopes.sum(axis=0)[None]]
            return float(loss + penalty * (flat @ flat) / 2), np.concatenate(parts).ravel() + penalty * flat

        start = np.vstack(
            [
                (self.dense - anchor.dense) / scale,
                (self._at(used) - anchor._at(used)) / telling[:, None],
                self.bias - anchor.bias + centre @ (self.dense - anchor.dense),
            ]
        )
        steps = min(max(_FEWEST_STEPS, _WORK // len(dense)), _MOST_STEPS)
        options = {"maxiter": steps, "ftol": 2e-5, "gtol": 1e-3, "maxcor": 5}
        result = minimize(objective, start.ravel().astype(np.float64), jac=True, method="L-BFGS-B", options=options)
        moved = result.x.astype(np.float32).reshape(start.shape)
        buckets = np.union1d(anchor.buckets, used)
        table = anchor._at(buckets)
        table[np.searchsorted(buckets, used)] += moved[width:-1] * telling[:, None]
        head = replace(
            self,
            dense=anchor.dense + scale * moved[:width],
            bias=anchor.bias + moved[-1] - scale * centre @ moved[:width],
            buckets=buckets,
            sparse=table,
            tilt=np.log(heavier),
        )
        return head, bool(result.nit < steps)

    def _at(self, buckets: Integers) -> Floats:
        """The weights of these buckets, with zeros for those that have none."""
        found = np.zeros((len(buckets), len(self.bias)), np.float32)
        places = np.searchsorted(self.buckets, buckets)
        known = np.append(self.buckets, BUCKETS)[places] == buckets
        found[known] = self.sparse[places[known]]
        return found


def _telling(rows: Rows, wanted: Floats, *, multiple: bool) -> tuple[Integers, Floats]:
    """The buckets worth a weight, and a scale for each: larger when it is rare, and when it leans to one class."""
    present = rows.sparse.sign()
    posts = present.T @ rows.shares
    used = np.flatnonzero(posts)
    if len(used) > _MOST_GRAMS:
        used = np.flatnonzero(posts > np.partition(posts[used], -_MOST_GRAMS - 1)[-_MOST_GRAMS - 1])
    total = rows.shares.sum()
    usual = (wanted.sum(axis=0) + 1) / (total + wanted.shape[1])
    lifts = np.log((present[:, used].T @ wanted + _SMOOTHING * usual) / usual / (posts[used, None] + _SMOOTHING))
    lean = np.abs(lifts).max(axis=1) if multiple else lifts.max(axis=1) - lifts.mean(axis=1)
    scales = (1 + np.log((1 + total) / (1 + posts[used]))) * np.sqrt(lean + 0.05)
    typical = np.sqrt(scales**2 @ posts[used] / max(float(posts[used].sum()), 1))
    return used, (scales / max(float(typical), 1e-6)).astype(np.float32)
