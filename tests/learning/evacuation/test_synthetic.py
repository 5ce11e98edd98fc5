import numpy as np
import pytest

from learning.evacuation.positions import Position, classify
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.lives import Story


def test_a_seed_gives_the_same_authors():
    assert list(simulate_authors(3, 7)) == list(simulate_authors(5, 7))[:3] != list(simulate_authors(3, 8))


def test_the_authors_are_as_varied_as_real_ones():
    authors = list(simulate_authors(400, 0))
    counts = [len(author.timeline.entries) for author in authors]
    assert np.percentile(counts, [10, 50, 90]) == pytest.approx([9, 28, 207], rel=0.3)
    assert {author.story for author in authors} == set(Story)
    timelines = [author.timeline for author in authors]
    assert {position for one in timelines for position in classify(one.entries, one.centre)} == set(Position)
    # No story gives its label away.
    assert all(len({one.answer["label"] for one in authors if one.story is story}) > 1 for story in Story)
    assert len({entry.text for one in timelines for entry in one.entries}) > sum(counts) / 3
