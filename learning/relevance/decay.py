"""How relevance falls with distance or time: four curves, fitted to the mean scores of quantile bins (Hanny et al.)."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import least_squares

from learning.geography import Doubles

BIN_SIZE = 70  # The paper's. With few labels bins are smaller, so that there are enough of them.
_SMALLEST_BIN = 10
_FEWEST_BINS, _USUAL_BINS, _MOST_BINS = 5, 8, 60
_STEPS = 60
_PLOTTED = 60

STRETCHED = "stretched exponential"
FORMS: dict[str, Callable[..., Doubles]] = {
    "linear": lambda d, a, b: a - b * d,
    "exponential": lambda d, a, b: a * np.exp(-b * d),
    "inverse": lambda d, a, b: a / (b + d),
    STRETCHED: lambda d, a, b, c: a * np.exp(-((b * d) ** c)),
}


class Curve(NamedTuple):
    form: str
    parameters: Sequence[float]
    r2: float | None = None  # On the bins. None for a curve that was not fitted.

    def at(self, distances: Doubles) -> Doubles:
        return np.clip(FORMS[self.form](distances, *self.parameters), 0, 1)


class Bins(NamedTuple):
    distances: Doubles
    scores: Doubles
    counts: Doubles


class Decay(NamedTuple):
    bins: Bins
    curves: list[Curve]  # One of each form, the best first.

    def plotted(self) -> dict[str, Any]:
        """As JSON for a chart whose axis is the square root of distance, where the steep start can be seen."""
        first, last = np.sqrt(self.bins.distances[[0, -1]])
        along = np.linspace(first, last, _PLOTTED) ** 2
        return {
            "bins": np.column_stack(self.bins).round(4).tolist(),
            "curves": [
                {**curve._asdict(), "points": np.column_stack([along, curve.at(along)]).round(4).tolist()}
                for curve in self.curves
            ],
        }


def fit_decay(distances: Doubles, scores: Doubles) -> Decay | None:
    """None while too few scores have a distance, or they do not vary."""
    known = np.isfinite(distances)
    bins = quantile_bins(distances[known], scores[known])
    if len(bins.scores) < _FEWEST_BINS or np.ptp(bins.scores) < 1e-9:
        return None
    top, reach = max(bins.scores[0], 0.1), bins.distances[-1]
    starts = {"linear": (top, 0.1 / reach), "exponential": (top, 1 / reach), "inverse": (top * reach, reach)}
    curves = [_fit(form, bins, start) for form, start in starts.items()]
    # It holds the exponential, so from there it can only gain. Where it gains nothing, the simpler form stays first.
    curves.append(_fit(STRETCHED, bins, (*curves[1].parameters, 1)))
    return Decay(bins, sorted(curves, key=lambda curve: -round(curve.r2 or 0, 4)))


def quantile_bins(distances: Doubles, scores: Doubles) -> Bins:
    """Equal distances share a bin, so many posts inside an impact area make one large bin."""
    wanted = min(max(len(scores) // BIN_SIZE, _USUAL_BINS), len(scores) // _SMALLEST_BIN, _MOST_BINS)
    edges = np.unique(np.quantile(distances, np.linspace(0, 1, wanted + 1)))[1:-1] if wanted else np.zeros(0)
    _, places, counts = np.unique(np.searchsorted(edges, distances), return_inverse=True, return_counts=True)
    return Bins(np.bincount(places, distances) / counts, np.bincount(places, scores) / counts, counts.astype(float))


def _fit(form: str, bins: Bins, start: Sequence[float]) -> Curve:
    """Parameters are sought by their logarithms, which keeps them positive, and so the curve falling."""

    def errors(logs: Doubles) -> Doubles:
        with np.errstate(over="ignore"):
            return FORMS[form](bins.distances, *np.exp(logs.clip(-40, 40))) - bins.scores

    found = least_squares(errors, np.log(start), max_nfev=_STEPS)
    r2 = 1 - 2 * found.cost / (len(bins.scores) * bins.scores.var())
    return Curve(form, np.exp(found.x.clip(-40, 40)).tolist(), float(r2))
