from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from learning.evacuation.rates import Group, departures, disclose

COUNTS = st.integers(0, 14)


def test_a_small_zone_takes_the_smallest_that_can_hide_it():
    groups = {"small": Group(1, 2), "no use": Group(0, 6), "middling": Group(6, 6), "large": Group(30, 40)}
    assert disclose(groups, 5) == ({"no use": Group(0, 6), "large": Group(30, 40)}, Group(7, 8))
    assert disclose({"a": Group(3, 2), "b": Group(2, 3), "c": Group(5, 5)}, 5) == ({"c": Group(5, 5)}, Group(5, 5))
    assert disclose({"a": Group(4, 100)}, 5) == ({}, None)


@given(st.dictionaries(st.sampled_from("abcdef"), st.builds(Group, COUNTS, COUNTS)))
def test_no_sum_or_difference_of_rates_is_about_a_small_group(groups):
    shown, rest = disclose(groups, 5)
    parts = [*shown.values(), *filter(None, [rest])]
    assert not any(0 < count < 5 for part in parts for count in (part.evacuated, part.sheltered))
    total = sum(groups.values(), Group())
    assert sum(parts, Group()) == (total if total.may_show(5) else Group())
    assert not rest or sum(group.size > 0 for name, group in groups.items() if name not in shown) > 1


def test_departures_wait_for_five_and_stop_short_of_the_last_few():
    curve = departures([-3] * 2 + [-2] * 4 + [0] * 5 + [1] * 7, 20, 5)
    assert {step: (share.value, share.n) for step, share in curve.items()} == {-2: (0.3, 20), 0: (0.55, 20)}
    assert curve[0].low < 0.55 < curve[0].high


@given(st.lists(st.integers(-5, 5), max_size=60), COUNTS)
def test_no_difference_of_departures_is_about_a_small_group(steps, untimed):
    evacuees = len(steps) + untimed
    curve = departures(steps, evacuees, 5)
    gone = [round(share.value * share.n) for share in curve.values()]
    assert gone == [sum(one <= step for one in steps) for step in curve]
    assert not gone or not any(0 < later - one < 5 for one, later in pairwise([0, *gone, evacuees]))
