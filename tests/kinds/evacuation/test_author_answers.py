"""Answers about authors: what is refused, how they merge, and how posts are masked."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.errors import Refused
from annotate.kinds.base import Ballot, Opinion
from annotate.kinds.evacuation import KIND
from annotate.kinds.evacuation.concealing import concealed, likely_handles, own_names
from annotate.kinds.evacuation.presets import OPTIONS
from learning.evacuation.timeline import LABELS, WEEKENDS, Rules
from tests.timelines import verdict

LEFT, RETURNED = "2012-10-29T10:00:00+00:00", "2012-11-02T04:00:00+00:00"


def test_times_are_stored_in_utc_and_a_reason_is_not_stored():
    sent = verdict("evacuated", left="2012-10-29T06:00:00.250-04:00", evidence=[9, 4, 9], reason="The model's")
    assert KIND.validate(sent, "", LABELS) == verdict("evacuated", left=LEFT, evidence=[4, 9])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ([], "has a “label”"),
        (verdict("fled"), "one of: evacuated"),
        (verdict("unclear", True), "Confidence"),
        (verdict("unclear", 4), "Confidence"),
        (verdict("sheltered", left=LEFT), "Only an author who evacuated"),
        (verdict("evacuated", left=RETURNED, returned=LEFT), "before they left"),
        (verdict("evacuated", left="2012-10-29T10:00"), "with its offset"),
        (verdict("evacuated", left="0001-01-01T00:00+10:00"), "with its offset"),
        (verdict("unclear", evidence=["1"]), "evidence"),
        (verdict("unclear", evidence=list(range(201))), "at most 200"),
        (verdict("unclear", home=[0, 0]), "home"),
        (verdict("unclear", home=[91, 5]), "home"),
        (verdict("unclear", home=[float("nan"), 5]), "home"),
    ],
)
def test_a_faulty_answer_is_refused_with_its_cause(answer, cause):
    with pytest.raises(Refused, match=cause):
        KIND.validate(answer, "", LABELS)


_JSON = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@given(st.dictionaries(st.sampled_from(list(verdict("unclear"))), _JSON, max_size=2))
def test_any_answer_is_refused_or_stored_in_a_form_that_is_itself_valid(fields):
    try:
        stored = KIND.validate(verdict("evacuated") | fields, "", LABELS)
    except Refused:
        return
    assert KIND.validate(stored, "", LABELS) == stored


def _merge(*answers):
    opinions = [Opinion(answer, trust=0.9 - place / 10) for place, answer in enumerate(answers)]
    return KIND.merge(Ballot("", opinions, "majority", dict(zip(LABELS, LABELS, strict=True)), lambda name: {}))


def test_the_winners_pool_their_evidence_and_are_as_sure_as_the_least_sure():
    merged = _merge(
        verdict("sheltered", 1, evidence=[7], home=[1.0, 1.0]),
        verdict("evacuated", 3, evidence=[1], home=[40.5, -74.0]),
        verdict("evacuated", 2, evidence=[2], left=LEFT, returned=RETURNED),
    )
    assert merged.answer == verdict("evacuated", 2, evidence=[1, 2], left=LEFT, returned=RETURNED, home=[40.5, -74.0])


def test_a_tie_goes_to_review():
    assert _merge(verdict("sheltered"), verdict("evacuated")).answer is None


def test_a_files_label_survives_columns_that_only_look_like_times():
    labels = KIND.first_preset.labels
    assert KIND.from_cell("EVAC", {"left": "yes", "confidence": "2.0"}, labels) == verdict("evacuated", 2)
    assert KIND.from_cell("evacuated", {"left": LEFT, "returned": ""}, labels) == verdict("evacuated", None, left=LEFT)


def test_every_rule_of_movement_is_a_setting():
    assert {name: OPTIONS[name].default for name in vars(Rules())} == vars(Rules())
    assert OPTIONS["weekend"].choices.keys() == WEEKENDS.keys()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("RT @a_long_handle: call 212-555-0147", "RT @someone: call 000-000-0000"),
        ("See https://twitter.com/x/status/262000000000000001 or t.co/AbC", "See [link] or [link]"),
        ("Follow STORMYJO and #stormyjo, not stormyjoe", "Follow [name] and #[name], not stormyjoe"),
        ("Jo Q here, 我是stormyjo啊", "[name] here, 我是[name]啊"),
        ("In and/or out at 10/29, 100 of us @5pm", "In and/or out at 10/29, 100 of us @5pm"),
    ],
)
def test_posts_lose_links_contacts_and_their_authors_names(text, shown):
    names = own_names("100", {"user": {"screen_name": "StormyJo", "name": "Jo Q"}, "place_name": "out"})
    assert concealed([text], names) == [shown]


def test_only_unusual_words_are_looked_up_as_handles():
    assert likely_handles(["Thanks stormy_jo, JoQ and jo99. Sandy is here"]) == {"stormy_jo", "JoQ", "jo99"}
