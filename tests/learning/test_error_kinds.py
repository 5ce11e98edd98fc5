import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.metrics import outcome_of, paired, span_matches


def span(start, end, code="CITY"):
    return {"start": start, "end": end, "type": code}


@pytest.mark.parametrize(
    ("predicted", "outcomes"),
    [
        ([span(4, 8)], ["right"]),
        ([span(4, 8, "ISL")], ["wrong_type"]),
        ([span(4, 9, "ISL")], ["too_long"]),
        ([span(5, 8)], ["too_short"]),
        ([span(2, 6)], ["shifted"]),
        ([span(8, 9)], ["spurious", "missed"]),
        ([span(0, 9), span(4, 8)], ["right", "spurious"]),
    ],
)
def test_each_error_has_its_kind(predicted, outcomes):
    assert [outcome_of(*pair) for pair in paired({"spans": predicted}, {"spans": [span(4, 8)]})] == outcomes


answers = st.dictionaries(st.tuples(st.integers(0, 6), st.integers(1, 4)), st.sampled_from("AB"), max_size=6).map(
    lambda found: {"spans": [span(start, start + length, code) for (start, length), code in found.items()]}
)


@given(answers, answers)
def test_every_span_is_counted_once_and_the_right_ones_are_those_of_typed_f1(predicted, expected):
    pairs, matches = paired(predicted, expected), span_matches(predicted, expected, typed=True)
    assert sum(ours is not None for ours, _ in pairs) == matches.predicted
    assert sum(theirs is not None for _, theirs in pairs) == matches.expected
    assert [outcome_of(*pair) for pair in pairs].count("right") == matches.matched
