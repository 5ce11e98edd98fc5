import pytest
from hypothesis import given
from hypothesis import strategies as st

from learning.metrics import Matches, mean_post_f1, post_f1, span_matches
from tests.scenes import marks


def naming(*names):
    return {"spans": [{"text": name} for name in names]}


answers = st.lists(st.sampled_from(["Derna", "Tyre", "بيروت", "郑州"])).map(lambda names: naming(*names))


@pytest.mark.parametrize(
    ("predicted", "expected", "f1"),
    [
        ([], [], 1),
        (["Derna"], [], 0),
        (["U.S", "#PuertoRico"], ["u.s.", "Puerto Rico"], 1),
        (["Kerala"], ["Kerala", "Kerala"], 2 / 3),
        (["New York"], ["New York City"], 0),
    ],
)
def test_post_f1_compares_multisets_of_folded_names(predicted, expected, f1):
    assert post_f1(naming(*predicted), naming(*expected)) == pytest.approx(f1)


@given(answers, answers)
def test_post_f1_is_symmetric_and_is_1_only_for_the_same_names(first, second):
    assert 0 <= post_f1(first, second) == post_f1(second, first) <= 1
    same = sorted(map(str, first["spans"])) == sorted(map(str, second["spans"]))
    assert (post_f1(first, second) == 1) == same


def test_nothing_to_score_is_none():
    assert mean_post_f1([]) is None
    assert Matches().f1 is None


def test_a_wrong_type_matches_only_when_types_are_ignored():
    text = "Derna, Libya"
    ours, gold = marks(text, "Derna", "Libya"), marks(text, "Derna", "Derna", ("Libya", "CTRY"))
    assert span_matches(ours, gold, typed=False) == Matches(2, 2, 2)
    assert span_matches(ours, gold, typed=True) == Matches(1, 2, 2)
