"""The learning curve: one audit scores models that have learned longer and longer beginnings of the labels."""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from learning.agreement_intervals import Z

NEXT_LABELS = 100
FEWEST_LABELS = 40
FEWEST_AUDITED = 30
_RECENT = 5  # The last points, which span the last three quarters of the labels.
_SMALLEST = 10


def sizes(labels: int) -> list[int]:
    """Closer together where they give the forecast."""
    halvings = [*(step / 2 for step in range(_RECENT)), 3, 4, 5, 6]
    prefixes = {round(labels / 2**times) for times in halvings}
    return sorted({0, labels, *(size for size in prefixes if size >= _SMALLEST)})


def expected_gain(labels: Sequence[int], right: ArrayLike) -> tuple[float, float, float] | None:
    """The share of items that `NEXT_LABELS` more would put right, and its 95% interval. None if it is too early.

    `right` has a row for each number of labels and a column for each audit item. The recent trend is continued against
    the logarithm of the labels.
    """
    outcomes = np.asarray(right, float)[-_RECENT:]
    if labels[-1] < FEWEST_LABELS or outcomes.shape[1] < FEWEST_AUDITED:
        return None
    logs = np.log(labels[-_RECENT:])
    logs -= logs.mean()
    weights = logs / (logs @ logs) * log(1 + NEXT_LABELS / labels[-1])
    gains = weights @ outcomes  # Each item is compared with itself, which is far tighter than the points' intervals.
    # As if one more item had been gained and one lost: a small audit on which nothing changes proves little.
    one_changing = weights[weights > 0].sum()
    variance = (((gains - gains.mean()) ** 2).sum() + 2 * one_changing**2) / (len(gains) + 1)
    value, reach = float(gains.mean()), Z * sqrt(variance / len(gains))
    room = 1 - float(outcomes[-1].mean())
    return min(value, room), min(value - reach, room), value + reach
