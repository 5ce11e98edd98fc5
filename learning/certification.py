"""Finds the confidence above which random audit answers support a promised precision.

The thresholds are fixed by the pool before any answer is read, and tested from the strictest down by the fallback
procedure (Wiens, 2003). Some of them start with a part of the risk, and one that passes hands its risk to the next.
So the chance that any false claim passes is at most the risk, and one unlucky test does not end the search.
"""

from dataclasses import dataclass, replace
from math import ceil, log
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binom, hypergeom

RISK = 0.05
POOL_SAMPLE = 1000  # Enough of the pool's confidences to place the thresholds.
_SHARES = np.arange(1, 41) / 40  # Of the pool, that the thresholds let through.
# Where tests start, and with what part of the risk. Each moves down to where there are enough answers to pass.
_STARTS = ((0.1, 0.15), (0.3, 0.15), (0.5, 0.5), (0.75, 0.2))
_SLACK = 1.5  # A test starts where there are this many times the fewest answers that could pass it.
_MOST_AUDITED = 5000
_PRIOR_ANSWERS = 30  # A forecast starts as if this many had been wrong a third as often as is allowed.

Counts = NDArray[np.int64]


class Finding(NamedTuple):
    threshold: float | None
    supporting: int  # Audit answers at or above it; with no threshold, in the surer half.
    wrong: int


@dataclass(frozen=True)
class Evidence:
    """What one frozen model made of a pool and of an audit. The arrays have a place for each threshold."""

    thresholds: NDArray[np.float64]
    shares: NDArray[np.float64]
    supporting: Counts
    wrong: Counts
    pool: int
    taken: int  # Items that have left the pool since the audit began, and that may have been its easiest.

    @classmethod
    def of(cls, sample: ArrayLike, audit: ArrayLike, right: ArrayLike, pool: int, taken: int = 0) -> "Evidence":
        """From the confidences of a random `sample` of the pool and of the `audit`, and which of those are `right`."""
        thresholds = np.quantile(np.asarray(sample, float), 1 - _SHARES, method="higher")
        above = np.asarray(audit) >= thresholds[:, None]
        shares = (np.asarray(sample) >= thresholds[:, None]).mean(axis=1)
        return cls(thresholds, shares, above.sum(axis=1), (above & ~np.asarray(right, bool)).sum(axis=1), pool, taken)

    def certify(self, precision: float, risk: float) -> Finding:
        """The lowest threshold that passes."""
        passed = self._passed(precision, risk)
        place = passed[-1] if passed else len(_SHARES) // 2 - 1
        threshold = float(self.thresholds[place]) if passed else None
        return Finding(threshold, int(self.supporting[place]), int(self.wrong[place]))

    def could_pass(self, precision: float, risk: float) -> bool:
        """Whether faultless answers would. If not, asking takes no risk."""
        return bool(replace(self, wrong=np.zeros_like(self.wrong))._passed(precision, risk))

    def answers_needed(self, precision: float, risk: float) -> int | None:
        """How many more would probably do, or None if no audit of a sensible size would."""
        audited = int(self.supporting[-1])
        rates = (self.wrong + _PRIOR_ANSWERS * (1 - precision) / 3) / (self.supporting + _PRIOR_ANSWERS)
        # Strict thresholds have few answers, and the luckiest of them must not set the forecast.
        rates = np.maximum(rates, rates[np.searchsorted(self.supporting, min(audited, 1 / (1 - precision)))])
        more = 20
        while more <= min(self.pool // 2, _MOST_AUDITED - audited):
            added = more * self.shares
            supporting = self.supporting + added.round().astype(int)
            # A standard deviation's worth of bad luck, so that the next request is likelier to pass than to fail.
            wrong = self.wrong + np.round(added * rates + np.sqrt(added * rates * (1 - rates))).astype(int)
            if replace(self, supporting=supporting, wrong=wrong, pool=self.pool - more)._passed(precision, risk):
                return more
            more = 10 * ceil(more * 0.115)
        return None

    def _passed(self, precision: float, risk: float) -> list[int]:
        risks = np.zeros(len(_SHARES))
        for share, part in _STARTS:
            enough = _SLACK * log(part * risk) / log(precision) / max(1, self.supporting[-1])
            risks[np.searchsorted(_SHARES, np.clip(enough, share, 1))] += part * risk
        passed, level = [], 0.0
        for place, p_value in enumerate(self._p_values(precision)):
            level += risks[place]
            if level and p_value <= level:
                passed.append(place)
            else:
                level = 0.0
        return passed

    def _p_values(self, precision: float) -> NDArray[np.float64]:
        silver = np.maximum(1, np.round(self.shares * self.pool)).astype(int)
        # At worst, all that were taken were above the threshold and right, and left their share of errors behind.
        error = (1 - precision) * silver / (silver + self.taken)
        of_rate = binom.cdf(self.wrong, self.supporting, error)
        # The promise is about these very items, which can have worse luck than their rate: Fisher's exact test.
        too_many = np.floor(error * silver + 1e-9).astype(int) + 1
        of_items = hypergeom.cdf(self.wrong, silver + self.supporting, self.wrong + too_many, self.supporting)
        return np.maximum(of_rate, of_items)


def risk_of(earlier: int) -> float:
    """For a request after `earlier` ones on the same answers. However many there are, their risks add up to `RISK`."""
    return RISK / ((earlier + 1) * (earlier + 2))
