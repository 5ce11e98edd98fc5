"""Ways to choose what is labelled next. Each orders a whole pool, and takes most care over its first `count`."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from modAL.batch import ranked_batch
from modAL.disagreement import vote_entropy
from modAL.uncertainty import classifier_uncertainty

from learning.duplicates import echoes
from learning.protocol import Choices, Floats, Integers

_SHORTLIST = 100  # Ranked batch takes time in proportion to its pool for every pick.
_DOUBT_WORTH = 2.0


@dataclass(frozen=True)
class Pool:
    choices: Choices
    sketches: Floats  # One `duplicates.sketch` for each item.
    taken: Floats  # Those of the items that are labelled or handed out, oldest first.


Strategy = Callable[[Pool, int, np.random.Generator], Integers]


def random_order(pool: Pool, count: int, rng: np.random.Generator) -> Integers:
    return rng.permutation(len(pool.sketches))


def uncertain_and_diverse(pool: Pool, count: int, rng: np.random.Generator) -> Integers:
    """Ranked batch-mode sampling among the most uncertain items. Near-duplicates come after everything else."""
    doubt = uncertainty(pool)
    order = _descending(doubt, rng)
    repeated = echoes(pool.sketches[order], pool.taken)
    originals = order[~repeated]
    picked = _ranked_batch(pool, originals[: max(_SHORTLIST, count)], doubt, count)
    return np.concatenate([picked, originals[~np.isin(originals, picked)], order[repeated]])


def most_settling(pool: Pool, count: int, rng: np.random.Generator) -> Integers:
    """By weighted uncertainty, one item of each group before a second of any."""
    order = _descending(uncertainty(pool), rng)
    if pool.choices.groups is None:
        return order
    first = np.zeros(len(order), bool)
    first[np.unique(pool.choices.groups[order], return_index=True)[1]] = True
    return np.concatenate([order[first], order[~first]])


def active(pool: Pool, count: int, rng: np.random.Generator) -> Integers:
    """What annotators are served by. Where items say which others they would settle, wording need not tell."""
    return (uncertain_and_diverse if pool.choices.groups is None else most_settling)(pool, count, rng)


def uncertainty(pool: Pool) -> Floats:
    """For each item, the weighted number of its choices that the model expects to get wrong.

    A committee's doubt about a choice is instead how evenly its votes are split.
    """
    choices = pool.choices
    if not len(choices.items):
        return np.zeros(len(pool.sketches), np.float32)
    if choices.votes is None:
        # modAL asks a classifier for probabilities, and these are already known.
        doubts = classifier_uncertainty(SimpleNamespace(predict_proba=np.asarray), choices.probabilities)
    else:
        doubts = vote_entropy(_Committee(choices.votes.shape[1], range(choices.probabilities.shape[1])), choices.votes)
    return np.bincount(choices.items, doubts * choices.weights, len(pool.sketches)).astype(np.float32)


@dataclass(frozen=True)
class _Committee:
    """What modAL asks of one, for votes that are already known."""

    size: int
    classes_: range

    def __len__(self) -> int:
        return self.size

    def vote(self, votes: Integers) -> list[list[int]]:
        return votes.tolist()


def _descending(doubt: Floats, rng: np.random.Generator) -> Integers:
    shuffled = rng.permutation(len(doubt))  # Ties fall by chance, not by the order of a file.
    return shuffled[np.argsort(-doubt[shuffled], kind="stable")]


def _ranked_batch(pool: Pool, shortlist: Integers, doubt: Floats, count: int) -> Integers:
    if not len(shortlist) or not count:
        return shortlist[:0]
    # modAL weighs diversity by the unlabelled share of what it is shown, and with nothing labelled it ignores
    # uncertainty. A fixed number of rows, the latest or else blank, keeps the balance the same throughout.
    recent = np.zeros((_SHORTLIST, pool.sketches.shape[1]), np.float32)
    latest = pool.taken[-_SHORTLIST:]
    recent[: len(latest)] = latest
    scores = _DOUBT_WORTH * doubt[shortlist] / max(float(doubt[shortlist].max()), 1e-9)
    labelled = SimpleNamespace(X_training=recent, on_transformed=False)
    picks, _ = ranked_batch(labelled, pool.sketches[shortlist], scores, count, metric="cosine", n_jobs=None)
    return shortlist[picks]


STRATEGIES: dict[str, Strategy] = {"active": active, "random": random_order}
