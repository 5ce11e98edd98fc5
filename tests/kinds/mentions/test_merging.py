from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.kinds.base import Ballot, Opinion
from annotate.kinds.mentions.comparison import overlaps
from annotate.kinds.mentions.merging import merge, relabel
from annotate.kinds.mentions.spans import tidy, validate
from tests.scenes import marks

TEXT = "Boats from New York City reach Aluva and Derna by night"
LABELS = {"CITY": "City", "STAT": "State", "DIST": "District"}
RULES = ["majority", "idrisi", "weighted"]


def merged(rule, *ballots, text=TEXT, usual=None, trusts=None):
    trusts = trusts or [0.8] * len(ballots)
    opinions = [Opinion(marks(text, *names), trust) for names, trust in zip(ballots, trusts, strict=True)]
    return merge(Ballot(text, opinions, rule, LABELS, lambda name: (usual or {}).get(name, {})))


def kept(*arguments, **options):
    answer = merged(*arguments, **options).answer
    return answer and [(span["text"], span["type"]) for span in answer["spans"]]


def test_majority_keeps_what_most_marked_and_says_so():
    ballots = ["Aluva", "Boats"], ["Aluva", "Derna"], [("Aluva", "DIST"), "Derna"]
    assert kept("majority", *ballots) == [("Aluva", "CITY"), ("Derna", "CITY")]
    said = " ".join(merged("majority", *ballots).reasons)
    assert all(words in said for words in ("dropped: 1 of 3", "kept: 2 of 3", "is City, by 2 of 3 votes"))


@pytest.mark.parametrize("other", [[], [("Aluva", "DIST")]])
def test_majority_declines_a_tie_on_a_span_or_a_type(other):
    result = merged("majority", ["Aluva", "Derna"], [*other, "Derna"], usual={"aluva": {"CITY": 9}})
    assert result.answer is None
    assert len(result.reasons) == 1
    assert "Aluva" in result.reasons[0]


@pytest.mark.parametrize("rule", ["majority", "weighted"])
def test_a_place_that_everyone_saw_is_not_lost_to_a_split_over_its_edges(rule):
    assert kept(rule, ["New York City"], ["New York"], ["York City"]) is None
    assert kept(rule, ["New York City"], ["New York City"], ["York"]) == [("New York City", "CITY")]


def test_idrisi_needs_two_votes_however_many_answer():
    assert kept("idrisi", ["Aluva", "Derna"], [("Aluva", "CITY")], [], [], []) == [("Aluva", "CITY")]


def test_idrisi_counts_a_span_s_votes_whatever_their_types():
    usual = {"aluva": {"DIST": 3, "CITY": 1, "STAT": 50}}
    assert kept("idrisi", ["Aluva"], [("Aluva", "DIST")], [], usual=usual) == [("Aluva", "DIST")]


def test_idrisi_takes_the_overlapping_span_with_most_votes_then_the_longest():
    short, long = ["New York"], ["New York City"]
    assert kept("idrisi", short, short, short, long, long) == [("New York", "CITY")]
    assert kept("idrisi", short, short, long, long) == [("New York City", "CITY")]


def test_idrisi_declines_overlapping_spans_equal_in_votes_and_length():
    assert kept("idrisi", ["New York "], ["New York "], ["York City"], ["York City"]) is None


def test_idrisi_drops_a_span_of_seventy_percent_though_all_agree_and_it_shadows_nothing():
    text = "Tripoli ok"
    assert kept("idrisi", *[["Tripoli"]] * 3, text=text) == []
    assert kept("idrisi", *[["Tripoli", "Tripol"]] * 3, text=text) == [("Tripol", "CITY")]


def test_idrisi_asks_the_event_about_a_type_only_in_a_tie_and_declines_if_that_ties_too():
    city, district = ["Aluva"], [("Aluva", "DIST")]
    assert kept("idrisi", city, city, district, usual={"aluva": {"DIST": 99}}) == [("Aluva", "CITY")]
    assert kept("idrisi", city, district, usual={"aluva": {"DIST": 4, "CITY": 4}}) is None


def test_weighted_lets_one_reliable_person_outvote_two_poor_ones_and_declines_between_equals():
    assert kept("weighted", ["Aluva"], [], [], trusts=[0.95, 0.55, 0.55]) == [("Aluva", "CITY")]
    assert kept("weighted", ["Aluva"], [("Aluva", "DIST")], trusts=[0.55, 0.95]) == [("Aluva", "DIST")]
    assert kept("weighted", ["Aluva"], [], trusts=[0.85, 0.8]) is None
    assert kept("weighted", ["Aluva"], [("Aluva", "DIST")], trusts=[0.85, 0.8]) is None


def test_relabelling_reaches_every_spelling_of_the_name_and_nothing_else():
    text = "#New_York, new york and York"
    changed = relabel(marks(text, "New_York", "new york", "York"), "new york", "STAT")
    assert [span["type"] for span in changed["spans"]] == ["STAT", "STAT", "CITY"]


NAMES = ["New York", "New York City", "York City", "York", "Aluva", "Aluva and Derna", "Derna", TEXT]
answers = st.dictionaries(st.sampled_from(NAMES), st.sampled_from(list(LABELS)), max_size=3).map(
    lambda chosen: tidy(marks(TEXT, *chosen.items()))
)
opinions = st.lists(st.builds(Opinion, answers, st.sampled_from([0, 0.5, 0.7, 0.9, 1])), min_size=2, max_size=8)


def settle(rule, given_opinions):
    return merge(Ballot(TEXT, given_opinions, rule, LABELS, lambda name: {"CITY": 2, "STAT": 1}))


@pytest.mark.parametrize("rule", RULES)
@given(opinions, st.randoms())
def test_a_merge_is_valid_invents_nothing_explains_itself_and_ignores_order(rule, given_opinions, random):
    result = settle(rule, given_opinions)
    assert settle(rule, random.sample(given_opinions, len(given_opinions))).answer == result.answer
    if result.answer is not None:
        assert validate(result.answer, TEXT, LABELS) == result.answer
        assert all(any(span in each.answer["spans"] for each in given_opinions) for span in result.answer["spans"])
    assert result.reasons or all(each.answer == result.answer for each in given_opinions)


@pytest.mark.parametrize("rule", ["majority", "weighted"])
@given(answers, opinions)
def test_what_everyone_answered_is_the_decision(rule, answer, people):
    assert settle(rule, [Opinion(answer, each.trust) for each in people]).answer == answer


@given(opinions)
def test_idrisi_never_keeps_overlapping_spans(given_opinions):
    spans = (settle("idrisi", given_opinions).answer or {"spans": []})["spans"]
    assert not any(overlaps(*pair) for pair in combinations(spans, 2))
