from random import Random

import pytest

from annotate.errors import Refused
from annotate.kinds.base import Ballot, Opinion
from annotate.kinds.links import KIND
from annotate.kinds.links.answers import make_answer
from tests.linking import FAR_QUOLM, PIN, QUOLM, QUOLM_BOUNDS, SHARED, VARDANY

TEXT = "Flood in Quolmwick <b>and</b> Zel"
MENTION = {"start": 9, "end": 18, "text": "Quolmwick", "type": "CITY"}
ZEL = {"start": 30, "end": 33, "text": "Zel", "type": "CITY"}


def answer(place=QUOLM, **given):
    return (
        make_answer(MENTION, reason=place, **given) if isinstance(place, str) else make_answer(MENTION, place, **given)
    )


def validate(sent):
    return KIND.validate(sent, TEXT, ["CITY"])


def merge(rule, *answers):
    return KIND.merge(Ballot(TEXT, [Opinion(each, 0.8) for each in answers], rule, {}, dict))


def test_a_bare_answer_gets_every_field_and_loses_unknown_ones():
    assert validate({"mention": MENTION, "place": {**QUOLM, "html": "<b>"}, "published": {}}) == answer()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"place": None}, "either a place or the reason"),
        ({"reason": "ORG"}, "either a place or the reason"),
        ({"place": None, "reason": ["ORG"]}, "Unknown reason"),
        ({"mention": {**MENTION, "text": "Quolm"}}, "The post has"),
        ({"confidence": True}, "Confidence"),
        ({"confidence": 4}, "Confidence"),
        ({"features": {"event": "Maybe"}}, "Features"),
        ({"features": {"weather": "Yes"}}, "Features"),
        ({"keyword": "a\0"}, "keyword"),
        ({"added": [{**ZEL, "type": "MOON"}]}, "Unknown label"),
        ({"share": {"except": [2**70]}}, "item ids"),
        ({"share": True}, "item ids"),
        ({"place": "Quolmwick"}, "A place is an object"),
        ({"place": {"name": "Quolmwick"}}, "lacks: id, type"),
        ({"place": {**PIN, "name": " "}}, "“name”"),
    ],
)
def test_a_faulty_answer_is_refused_with_its_cause(change, cause):
    with pytest.raises(Refused, match=cause):
        validate(answer() | change)


@pytest.mark.parametrize("field", QUOLM)
@pytest.mark.parametrize("value", [float("nan"), 1e400, [1, 2, 3], {"a": 1}, True, "\ud800", "x" * 3000])
def test_every_field_of_a_place_is_checked(field, value):
    with pytest.raises(Refused, match=f"“{field}”"):
        validate(answer({**QUOLM, field: value}))


@pytest.mark.parametrize(
    ("one", "other", "score"),
    [
        (QUOLM, QUOLM_BOUNDS, 1),
        (QUOLM, VARDANY, 0.5),
        (QUOLM, FAR_QUOLM, 0),
        (QUOLM, "MISSING", 0),
        ("ORG", "PER", 0.5),
        ("ORG", "ORG", 1),
    ],
)
def test_two_entries_for_a_town_agree_and_its_region_is_half_right(one, other, score):
    assert KIND.compare(answer(one), answer(other)).score == KIND.compare(answer(other), answer(one)).score == score


def test_agreeing_answers_join_cautiously():
    first, second = (
        answer(share={"except": [4]}),
        answer(QUOLM_BOUNDS, confidence=2, added=[ZEL], share={"except": [5]}),
    )
    assert merge("idrisi", first, second).answer == answer(confidence=2, added=[ZEL], share={"except": [4, 5]})
    assert merge("idrisi", answer(share=SHARED), answer()).answer["share"] is None


def test_a_majority_settles_what_idrisis_rule_sends_to_review():
    answers = answer(VARDANY), answer(), answer(QUOLM_BOUNDS)
    assert merge("majority", *answers).answer == answer()
    assert merge("majority", *answers[:2]).answer is None
    declined = merge("idrisi", *answers)
    assert declined.answer is None
    assert declined.reasons == ["The answers differ. The places are 47 km apart, and one lies inside the other."]


def test_a_places_name_stays_text():
    html = KIND.render(TEXT, answer({**QUOLM, "name": "<script>"}), {"CITY": "Town"}, ())
    assert "Town → &lt;script&gt;, Upper Vardany" in html
    assert "<b>" not in html


def test_a_wrong_suggestion_is_never_in_or_around_the_right_place():
    near = [QUOLM, QUOLM_BOUNDS, VARDANY]
    assert KIND.spoil(answer(), TEXT, [], Random(0), near) is None
    assert KIND.spoil(answer(), TEXT, [], Random(0), [*near, FAR_QUOLM]) == answer(FAR_QUOLM)
    assert KIND.spoil(answer("ORG"), TEXT, [], Random(0), [QUOLM]) == answer()
