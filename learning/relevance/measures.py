"""How good, and how finely graded, predicted scores are. Nothing to measure is `None`."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

_FEWEST_FOR_ENTROPY = 10


class Measures(NamedTuple):
    n: int
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    spearman: float | None = None
    unique: int | None = None
    entropy: float | None = None  # Differential. None too where ties make it minus infinity.
    gini: float | None = None


def r_squared(predicted: ArrayLike, expected: ArrayLike) -> float | None:
    truth = np.asarray(expected, dtype=float)
    return float(1 - np.mean((predicted - truth) ** 2) / truth.var()) if len(truth) and np.ptp(truth) else None


def measure(predicted: ArrayLike, expected: ArrayLike) -> Measures:
    # Imported here: it takes a second, which a web process should not pay at its start.
    from scipy.stats import differential_entropy, spearmanr

    scores, truth = np.asarray(predicted, dtype=float), np.asarray(expected, dtype=float)
    if not (n := len(truth)):
        return Measures(0)
    with warnings.catch_warnings(action="ignore"):
        entropy = float(differential_entropy(scores)) if n >= _FEWEST_FOR_ENTROPY else np.nan
    return Measures(
        n=n,
        rmse=float(np.sqrt(np.mean((scores - truth) ** 2))),
        mae=float(np.mean(abs(scores - truth))),
        r2=r_squared(scores, truth),
        spearman=float(spearmanr(scores, truth).statistic) if np.ptp(scores) and np.ptp(truth) else None,
        unique=len(np.unique(scores)),
        entropy=entropy if np.isfinite(entropy) else None,
        gini=float(np.arange(1 - n, n, 2) @ np.sort(scores) / (n * scores.sum())) if scores.any() else None,
    )
