"""The paper's 48 classifiers: four sorts of feature, six sizes of bin, with and without the relevance filter.

Each is a linear least-squares SVM. It is solved in one step, which also gives its exact leave-one-out predictions, so
cross-validating all 48 costs no more than fitting them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky
from scipy.linalg.lapack import strtri
from scipy.sparse import csr_array

from learning.evacuation.features import COLUMNS, DISTANCE, MOVEMENT, VECTOR_STEP, Features, View, views
from learning.evacuation.timeline import LABELS
from learning.protocol import Floats, Integers

TEXT, ALL = "text", "all"
SPATIAL = {"distance": DISTANCE, "movement": MOVEMENT}
SORTS = (TEXT, *SPATIAL, ALL)
_PENALTY = {TEXT: 1, "distance": 2, "movement": 2, ALL: 1}


class Batch:
    """Some authors' features together, with all their embedded posts in order of time."""

    def __init__(self, authors: Sequence[Features], centre: Floats | None = None) -> None:
        self.size = len(authors)
        self.spatial = np.array([author.spatial for author in authors], np.float32)
        hours = np.concatenate([author.hours for author in authors])
        order = np.argsort(hours, kind="stable")
        self.hours = hours[order]
        self.owners = np.arange(self.size).repeat([len(author.hours) for author in authors])[order]
        self.relevant = np.concatenate([author.relevant for author in authors])[order]
        self.keys = np.concatenate([author.keys for author in authors])[order]
        self.vectors = np.concatenate([author.vectors for author in authors])[order] * VECTOR_STEP
        # Some encoders put all texts close together, and a bin would then say little more than that it has a post.
        self.centre: Floats = self.vectors.sum(axis=0) / max(len(hours), 1) if centre is None else centre
        self.vectors -= self.centre

    def columns(self, view: View) -> Floats:
        """By author, bin and column."""
        return self.spatial[:, views(view.period_days)[view]]

    def bins(self, view: View) -> Iterator[tuple[int, slice, Floats]]:
        """Each bin that has posts, with those posts, and each one's share of its author's mean there."""
        counted = self.relevant | (not view.filtered)
        numbers, starts, counts = np.unique(view.bin_of(self.hours), return_index=True, return_counts=True)
        for number, start, count in zip(numbers, starts, counts, strict=True):
            posts = slice(start, start + count)
            totals = np.bincount(self.owners[posts], counted[posts])[self.owners[posts]]
            yield number, posts, (counted[posts] / np.maximum(totals, 1)).astype(np.float32)

    def means(self, view: View) -> Iterator[tuple[int, Integers, Floats]]:
        """Each bin that has posts, with their authors, and each author's mean vector there."""
        for number, posts, shares in self.bins(view):
            kept = np.flatnonzero(shares)
            authors, rows = np.unique(self.owners[posts][kept], return_inverse=True)
            averaging = csr_array((shares[kept], (rows, kept)), (len(authors), len(shares)))
            yield number, authors, averaging @ self.vectors[posts]


@dataclass(frozen=True)
class Member:
    """The last axis of each array is by label."""

    sort: str
    view: View
    bias: Floats
    spatial: Floats  # By bin and column.
    text: Floats  # By bin and dimension. Empty unless it reads wording.

    def scores(self, batch: Batch) -> Floats:
        scores = self.bias + np.tensordot(batch.columns(self.view), self.spatial)
        if len(self.text):
            np.add.at(scores, batch.owners, self.post_scores(batch))
        return scores

    def post_scores(self, batch: Batch) -> Floats:
        """What each post's wording adds to its author's scores."""
        scores = np.zeros((len(batch.hours), len(LABELS)), np.float32)
        for number, posts, shares in batch.bins(self.view) if len(self.text) else ():
            scores[posts] = batch.vectors[posts] @ self.text[number] * shares[:, None]
        return scores


class Trial(NamedTuple):
    """A member that is solved. Only those that are chosen need their weights worked out."""

    sort: str
    view: View
    held_out: Floats  # Each author's scores by a model fitted to all the others.
    pulls: Floats  # Each author's part in the weights.
    scales: dict[str, float]  # Of each sort of feature that it reads.

    def member(self, batch: Batch) -> Member:
        spatial = np.zeros((self.view.bins, COLUMNS, len(LABELS)), np.float32)
        for sort in SPATIAL.keys() & self.scales:
            columns = batch.columns(self.view)[..., SPATIAL[sort]]
            spatial[:, SPATIAL[sort]] = self.scales[sort] * np.tensordot(columns, self.pulls, (0, 0))
        text = np.zeros((self.view.bins * (TEXT in self.scales), batch.vectors.shape[1], len(LABELS)), np.float32)
        for number, authors, means in batch.means(self.view) if len(text) else ():
            text[number] = self.scales[TEXT] * means.T @ self.pulls[authors]
        return Member(self.sort, self.view, self.pulls.sum(axis=0), spatial, text)


def try_all(batch: Batch, labels: Integers, period_days: int) -> Iterator[Trial]:
    targets = (np.eye(len(LABELS))[labels] - 1 / len(LABELS)).astype(np.float32)
    # A rare label weighs as much in all as a common one, since macro F1 counts them alike.
    lightness = np.maximum(np.bincount(labels)[labels] * len(set(labels.tolist())) / len(labels), 0.2)
    for view in views(period_days):
        products = _products(batch, view)
        scales = {sort: 1 / _spread(product) for sort, product in products.items()}
        for sort in SORTS:
            read = {one: scale / len(scales) for one, scale in scales.items()} if sort == ALL else {sort: scales[sort]}
            system = np.ones_like(products[TEXT])  # The bias, as a feature that everybody has.
            for one, scale in read.items():
                system += scale * products[one]
            system[np.diag_indices(batch.size)] += _PENALTY[sort] * lightness
            root = strtri(cholesky(system, lower=True, check_finite=False), lower=True)[0]
            pulls = root.T @ (root @ targets)
            yield Trial(sort, view, targets - pulls / np.einsum("ij,ij->j", root, root)[:, None], pulls, read)


def _products(batch: Batch, view: View) -> dict[str, Floats]:
    """For each sort of feature, the dot product of every two authors' bins laid end to end."""
    products = {TEXT: np.zeros((batch.size, batch.size), np.float32)}
    for _, authors, means in batch.means(view):
        products[TEXT][np.ix_(authors, authors)] += means @ means.T
    for sort, columns in SPATIAL.items():
        rows = batch.columns(view)[..., columns].reshape(batch.size, -1)
        products[sort] = rows @ rows.T
    return products


def _spread(products: Floats) -> float:
    """The features' total variance, with a floor that keeps the system well conditioned when authors are all alike."""
    squared = float(np.diag(products).mean())
    return max(squared - float(products.mean()), 0.05 * squared, 0.001)
