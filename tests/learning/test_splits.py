import random
from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from learning.copies import Texts, equal, groups
from learning.splits import DEV, TEST, TRAIN, UNSPLIT, at_random, by_time


def grouped(*texts):
    kept = Texts()
    for text in texts:
        kept.add(text)
    return groups(len(texts), kept.alike()).tolist()


def test_retweets_and_cut_copies_are_one_group_and_wordless_posts_are_not():
    post = "The bridge on the coast road north of Derna has collapsed and rescue teams cannot get through"
    copies = [post, f"RT @desk: {post[:75]}…", f"{post} https://example.org/a"]
    assert grouped(*copies, "Shelter open at the school in Derna", "https://example.org/b", "") == [0, 0, 0, 1, 2, 3]
    assert grouped("郑州地铁五号线进水严重请绕行", "转发郑州地铁五号线进水严重请绕行", "新乡需要救援") == [0, 0, 1]


def test_nearly_every_planted_copy_is_found_among_many_posts():
    dice = random.Random(0)
    posts = [[f"w{dice.randrange(3000)}" for _ in range(20)] for _ in range(1000)]
    found = grouped(*map(" ".join, posts), *(" ".join([*words[:17], "x", "y", "z"]) for words in posts))
    assert len(set(found[:1000])) == 1000
    assert sum(found[number] == found[number + 1000] for number in range(1000)) >= 995


def test_key_zero_joins_nothing():
    assert groups(5, equal(np.array([0, 7, 0, 7, 9]))).tolist() == [0, 1, 2, 1, 3]


@given(st.lists(st.sampled_from("aaaaaabbbc"), min_size=1, max_size=300), st.randoms(use_true_random=False))
def test_each_stratum_is_within_two_posts_of_its_shares(labels, dice):
    strata, count = [(label, None) for label in labels], len(labels)
    splits = at_random(range(count), strata, [dice.random() for _ in labels], [None] * count)
    cells = Counter((stratum, split) for own, split in zip(strata, splits, strict=True) for stratum in own)
    for stratum, size in (Counter(labels) + Counter({None: count})).items():
        assert all(abs(cells[stratum, split] - share * size) < 2 for split, share in enumerate([0.7, 0.1, 0.2]))


def test_a_placed_post_stays_its_copy_follows_and_one_that_bridges_two_sides_is_unsplit():
    fixed = [TEST, None, TRAIN, DEV, None]
    assert at_random([0, 0, 1, 1, 1], [["a"]] * 5, [0.5] * 5, fixed) == [TEST, TEST, TRAIN, DEV, UNSPLIT]


def test_time_runs_from_train_to_test_in_each_event_and_a_late_copy_goes_with_its_first():
    splits = by_time([*range(21), 0], ["a"] * 10 + ["b"] * 10 + ["a", "b"], [*range(20), None, 99])
    assert splits[:10] == [TRAIN] * 7 + [DEV] + [TEST] * 2
    assert (splits[10:20], splits[20:]) == (sorted(splits[10:20]), [UNSPLIT, TRAIN])
