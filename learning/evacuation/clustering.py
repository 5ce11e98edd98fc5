"""Exact DBSCAN on great-circle distance, in memory that grows with the points.

scikit-learn's lists every point's neighbours, which for 7,000 posts from one house is 49 million.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from learning.geography import Doubles, unit_vectors
from learning.links.place import EARTH_RADIUS_KM

NOISE = -1
Indices = NDArray[np.intp]


def dbscan(points: Doubles, metres: float, least: int) -> Indices:
    """Each point's cluster, or `NOISE`. A point counts as its own neighbour, and a border joins the nearest core."""
    if len(points) < least:
        return np.full(len(points), NOISE)
    reach = 2 * np.sin(metres / 1000 / EARTH_RADIUS_KM / 2)  # The chord, between unit vectors.
    # A tree cannot divide equal points, and check-ins repeat theirs exactly.
    spots, spot_of, counts = np.unique(unit_vectors(points), axis=0, return_inverse=True, return_counts=True)
    _, nearest = KDTree(spots).query(spots, range(1, min(least, len(spots)) + 1), distance_upper_bound=reach)
    core = np.append(counts, 0)[nearest].sum(axis=1) >= least
    clusters = np.full(len(spots), NOISE)
    if core.any():
        clusters[core] = _connect(spots[core], reach)
        _, closest = KDTree(spots[core]).query(spots[~core], distance_upper_bound=reach)
        clusters[~core] = np.append(clusters[core], NOISE)[closest]
    return clusters[spot_of]


def _connect(cores: Doubles, reach: float) -> Indices:
    """Cubes whose diagonal is the reach are connected inside, so only pairs of nearby cubes need a test."""
    cubes, firsts, cube_of = np.unique(cores // (reach / np.sqrt(3)), axis=0, return_index=True, return_inverse=True)
    pairs = KDTree(cubes).query_pairs(2, p=np.inf, output_type="ndarray")
    joined = np.linalg.norm(cores[firsts[pairs[:, 0]]] - cores[firsts[pairs[:, 1]]], axis=1) < reach
    parts = _components(pairs[joined], len(cubes))
    open_pairs = np.flatnonzero(parts[pairs[:, 0]] != parts[pairs[:, 1]])
    if len(open_pairs):
        inside = np.split(cores[np.argsort(cube_of)], np.cumsum(np.bincount(cube_of))[:-1])
        for index in open_pairs:
            ours, theirs = pairs[index]
            joined[index] = KDTree(inside[ours]).query(inside[theirs], distance_upper_bound=reach)[0].min() < reach
        parts = _components(pairs[joined], len(cubes))
    return parts[cube_of]


def _components(pairs: Indices, count: int) -> Indices:
    return connected_components(coo_array((np.ones(len(pairs)), tuple(pairs.T)), (count, count)), directed=False)[1]
