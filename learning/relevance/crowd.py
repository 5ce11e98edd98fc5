"""Counts the posts that were sent near a post, shortly before it."""

import numpy as np
from numpy.typing import ArrayLike

from learning.geography import unit_vectors
from learning.links.place import EARTH_RADIUS_KM
from learning.relevance.situation import RADII_KM, WINDOW_HOURS

_COSINES = np.cos(np.array(RADII_KM) / EARTH_RADIUS_KM)
_MOST_COMPARED = 20_000  # In a busier week an even sample is counted, so that the time for a post is bounded.


class Crowd:
    """Posts as rows of (hours since any fixed moment, latitude, longitude), NaN where unknown. It never changes."""

    def __init__(self, rows: ArrayLike = ()) -> None:
        given = np.asarray(rows, dtype=float).reshape(-1, 3)
        self._rows = given[np.argsort(given[:, 0], kind="stable")]
        placed = self._rows[np.isfinite(self._rows[:, 1:]).all(axis=1)]
        self._hours, self._placed_hours = self._rows[:, 0].copy(), placed[:, 0].copy()
        self._vectors = unit_vectors(placed[:, 1:])

    def joined_by(self, rows: ArrayLike) -> "Crowd":
        more = np.asarray(rows, dtype=float).reshape(-1, 3)
        return Crowd(np.concatenate([self._rows, more])) if len(more) else self

    def around(self, hours: float, lat: float, lon: float) -> tuple[float, ...]:
        """A `Situation.nearby`. Only earlier posts count, so a post scores alike live and in hindsight."""
        if np.isnan(hours):
            return (np.nan,) * (len(RADII_KM) + 1)
        window = [hours - WINDOW_HOURS, hours]
        everywhere = float(np.ptp(np.searchsorted(self._hours, window)))
        if np.isnan(lat + lon):
            return (*(np.nan,) * len(RADII_KM), everywhere)
        start, end = np.searchsorted(self._placed_hours, window)
        stride = 1 + (end - start) // _MOST_COMPARED
        cosines = self._vectors[start:end:stride] @ unit_vectors((lat, lon))
        return (*(float(stride * np.count_nonzero(cosines >= least)) for least in _COSINES), everywhere)
