import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from learning.evacuation.clustering import NOISE, dbscan
from learning.geography import distances_km


@pytest.mark.parametrize("centre", [(40.6, -74), (-16.8, 180), (78.2, 15.6)])
def test_clusters_are_those_of_scikit_learn_on_great_circle_distances(centre):
    rng = np.random.default_rng(0)
    several = 0
    for _ in range(25):
        least, spread = int(rng.integers(1, 7)), rng.uniform(0.0005, 0.005)
        points = rng.normal(centre, spread, (80, 2))[rng.integers(80, size=rng.integers(1, 120))]
        points[:, 1] = (points[:, 1] + 180) % 360 - 180
        km = distances_km(points[:, None], points[None])
        theirs = DBSCAN(eps=0.1, min_samples=least, metric="precomputed").fit(km)
        ours, cores = dbscan(points, 100, least), theirs.core_sample_indices_
        assert np.array_equal(ours == NOISE, theirs.labels_ == -1)
        # A border between two clusters may join either, so the cores are compared.
        assert np.array_equal(ours[cores, None] == ours[cores], theirs.labels_[cores, None] == theirs.labels_[cores])
        several += ours.max() > 0
    assert several > 5


@pytest.mark.parametrize("spread", [0, 0.0002])
def test_7000_posts_at_one_spot_take_little_memory(spread):
    points = np.random.default_rng(0).normal((40.6, -74), spread, (7000, 2))
    tracemalloc.start()
    clusters = dbscan(points, 100, 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert set(clusters) == {0}
    assert peak < 5_000_000  # Every pair of them would take 400 MB.
