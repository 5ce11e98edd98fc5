"""Counts that add up over items, and the 95% interval of any figure made from them.

Answers to one item are not independent, so the item is the sampling unit. Beside each count, a sum keeps its products
with the item's other counts. That is all that the delta method needs, and whole numbers can be taken back exactly.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement

Counts = Mapping[str, int]
Totals = Mapping[str, float]
# Totals -> (observed disagreement from 0 to 1, the disagreement that would score 0).
Disagreement = Callable[[Totals], tuple[float, float]]

Z = 1.959964
_ITEMS = "#"
_TIMES = "\t"
_STEP = 1e-6
# A variance measured on a few items is often too small, so it is blended with this many items' worth of the largest.
_PRIOR_ITEMS = 2


@dataclass(frozen=True)
class Estimate:
    """With nothing to score, the value and its bounds are None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0  # Items.


def with_products(counts: Counts) -> dict[str, int]:
    """One item's counts in the form that is added up. An item that counts nothing is not in the sample."""
    present = sorted((key, count) for key, count in counts.items() if count)
    if not present:
        return {}
    products = {a + _TIMES + b: x * y for (a, x), (b, y) in combinations_with_replacement(present, 2)}
    return {_ITEMS: 1, **dict(present), **products}


def estimate(sums: Counts, disagreement: Disagreement) -> Estimate:
    """1 − observed ÷ expected disagreement, with Wilson's interval at the effective sample size.

    Wilson's stays inside the scale, and keeps its width when everyone agrees.
    """
    items = sums.get(_ITEMS, 0)
    if not items:
        return Estimate()
    totals = {key: float(count) for key, count in sums.items() if key != _ITEMS and _TIMES not in key}
    observed, expected = disagreement(totals)
    if expected < 1e-12:
        return Estimate(n=items)
    largest = observed * (1 - observed)
    spread = _variance(sums, totals, disagreement) * expected**2 * items / largest if largest > 0 else 1
    effective = items * (items - 1 + _PRIOR_ITEMS) / (spread * items + _PRIOR_ITEMS)
    least, most = wilson(observed, effective if largest > 0 else items)
    value = 1 - observed / expected
    return Estimate(value, min(value, max(-1.0, 1 - most / expected)), 1 - least / expected, items)


def proportion(hits: int, trials: int) -> Estimate:
    """For trials that are each one item."""
    return Estimate(hits / trials, *wilson(hits / trials, trials), trials) if trials else Estimate()


def wilson(share: float, trials: float) -> tuple[float, float]:
    pull = Z * Z / trials
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(max(0, pull * share * (1 - share)) + pull * pull / 4) / (1 + pull)
    return (centre - reach if share > 0 else 0.0), (centre + reach if share < 1 else 1.0)


def _variance(sums: Counts, totals: Totals, disagreement: Disagreement) -> float:
    """Of observed ÷ expected, by the delta method."""

    def ratio(at: Totals) -> float:
        observed, expected = disagreement(at)
        return observed / expected

    here = ratio(totals)
    slopes = {key: (ratio({**totals, key: at * (1 + _STEP)}) - here) / (at * _STEP) for key, at in totals.items()}
    squares = 0.0
    for key, product in sums.items():
        a, _, b = key.partition(_TIMES)
        if b:
            squares += slopes[a] * slopes[b] * product * (1 if a == b else 2)
    return max(0.0, squares - sum(slopes[key] * at for key, at in totals.items()) ** 2 / sums[_ITEMS])
