from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.kinds import get_kind
from annotate.kinds.base import Ballot, Opinion
from annotate.kinds.choices import Choice
from tests.categories import labels

ONE = get_kind("categories")
SEVERAL = ONE.under({"multiple": True})
NAMES = {"a": "Aid", "b": "<Bridges>", "c": "Caution"}


def merged(kind, *answers, rule="majority", trusts=(0.8,) * 5):
    opinions = [Opinion(labels(*codes), trust) for codes, trust in zip(answers, trusts, strict=False)]
    return kind.merge(Ballot("", opinions, rule, NAMES, lambda name: {}))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ({"labels": "a"}, "list"),
        (["a"], "list"),
        (labels("z"), "Unknown label 'z'"),
        (labels(["a"]), "Unknown label"),
        (labels(), "exactly one"),
        (labels("a", "b"), "exactly one"),
    ],
)
def test_a_wrong_answer_is_refused_with_the_reason(answer, reason):
    with pytest.raises(Refused, match=reason):
        ONE.validate(answer, "", NAMES)


def test_several_labels_are_stored_once_each_in_the_projects_order():
    assert SEVERAL.validate({"labels": ["c", "a", "c"], "other": 1}, "", NAMES) == labels("a", "c")
    assert SEVERAL.validate(labels(), "", NAMES) == labels()


def test_one_label_needs_a_majority():
    assert merged(ONE, "a", "b", "b").answer == labels("b")
    assert merged(ONE, "a", "b").reasons == ["No label has a majority: 1 for Aid, 1 for <Bridges>."]
    assert merged(ONE, "a", "a", "b", "c").answer is None


def test_weighting_lets_a_trusted_person_outvote_a_doubtful_one_but_not_an_equal():
    assert merged(ONE, "a", "b", rule="weighted", trusts=(0.55, 0.97)).answer == labels("b")
    assert merged(ONE, "a", "b", rule="weighted").answer is None
    assert merged(SEVERAL, "ac", "a", rule="weighted", trusts=(0.55, 0.97)).answer == labels("a")


def test_each_of_several_labels_is_voted_on_alone():
    assert merged(SEVERAL, "ab", "bc", "ab").answer == labels("a", "b")
    assert merged(SEVERAL, "ab", "a").reasons == ["<Bridges> is in doubt: 1 of 2 chose it."]
    assert merged(SEVERAL, "", "", "a").answer == labels()
    assert merged(SEVERAL, "a", "b", "c").answer is None


def test_part_of_a_set_earns_part_of_the_marks():
    assert SEVERAL.compare(labels("a", "b"), labels("a")).score == pytest.approx(2 / 3)
    assert SEVERAL.compare(labels(), labels()).identical
    assert ONE.compare(labels("a"), labels("b")).score == 0


@given(st.sets(st.sampled_from("abc")), st.integers())
def test_a_trap_is_a_valid_answer_that_is_wrong(codes, seed):
    for kind, right in ((SEVERAL, labels(*sorted(codes))), (ONE, labels(min(codes, default="a")))):
        wrong = kind.spoil(right, "", list(NAMES), Random(seed), ())
        assert kind.validate(wrong, "", NAMES) == wrong
        assert not kind.compare(wrong, right).identical


def test_ordered_labels_give_half_marks_to_a_neighbour_and_trap_with_the_farthest():
    grades = Choice("grade", {"a": 0, "b": 0.5, "c": 1})
    assert [grades.compare({"grade": "a"}, {"grade": code}).score for code in "abc"] == [1, 0.5, 0]
    assert grades.spoil({"grade": "a"}, "", "abc", Random(0)) == {"grade": "c"}


def test_markup_in_a_post_or_a_label_stays_text():
    html = ONE.render("<b>", labels("b"), NAMES, ())
    assert "&lt;b&gt;" in html and "&lt;Bridges&gt;" in html


def test_strength_adds_up_the_chances_of_labels_that_exclude_one_another():
    options = [{"code": "a", "chance": 0.3}, {"code": "b", "chance": 0.3}, {"code": "c", "chance": 0.4}]
    assert ONE.strength(labels("c"), options, "ab") == pytest.approx(0.6)
    assert SEVERAL.strength(labels(), options, "ab") == 0.3
    assert [ONE.strength(labels(code), None, "ab") for code in "ac"] == [1, 0]
