from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from learning.folds import FOLDS, blocks, folds

groupings = st.lists(st.integers(0, 30), max_size=80)


@given(groupings)
def test_a_group_is_in_one_fold_and_the_folds_are_even(groups):
    dealt = folds(groups)
    assert len(set(zip(groups, dealt, strict=True))) == len(set(groups))
    sizes = [dealt.count(fold) for fold in range(FOLDS)]
    assert max(sizes) - min(sizes) <= max(Counter(groups).values(), default=0)


@given(groupings, st.integers(1, 40))
def test_blocks_hold_every_example_once_and_part_no_group(groups, most):
    found = blocks(groups, most)
    assert sorted(place for block in found for place in block) == list(range(len(groups)))
    assert sum(len({groups[place] for place in block}) for block in found) == len(set(groups))
    assert all(len(block) <= most + max(Counter(groups).values()) for block in found)
