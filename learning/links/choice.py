"""A conditional logit: one of a mention's rows is chosen, with odds that are linear in its features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from learning.links.area import Numbers

_PENALTY = 1.0
_STEPS = 60


class Case(NamedTuple):
    rows: Numbers
    right: NDArray[np.bool_]  # Any of these rows would do.


def fit_weights(cases: Sequence[Case], prior: Numbers) -> Numbers:
    """Pulled towards the prior, so that ten labels adjust it. It starts there too, so past fits leave no trace."""
    if not cases:
        return prior
    rows, right = np.concatenate([case.rows for case in cases]), np.concatenate([case.right for case in cases])
    sizes = np.array([len(case.right) for case in cases])
    starts = sizes.cumsum() - sizes
    # A large weight is as unsure as it is large. Counting in these units also conditions the problem.
    units = np.maximum(np.abs(prior) / 3, 1)

    def objective(moved: Numbers) -> tuple[float, Numbers]:
        scores = rows @ (prior + moved * units)
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(sizes), -200))
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = odds * (1 / total.repeat(sizes) - right / wanted.repeat(sizes))
        loss = np.log(total / wanted).sum() + _PENALTY * (moved @ moved) / 2
        return loss, (slopes @ rows) * units + _PENALTY * moved

    options = {"maxiter": _STEPS, "ftol": 1e-6}
    return prior + minimize(objective, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options=options).x * units
