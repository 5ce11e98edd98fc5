from hypothesis import given
from hypothesis import strategies as st

from learning.links.evaluation import Scores, score
from tests.places import place

TEXAS = {"country_code": "us", "region": "US-TX"}
HOUSTON = place("Houston", 29.76, -95.37, parts={"county": "Harris County", "city": "Houston"}, **TEXAS)
TOMBALL = place("Tomball", 30.1, -95.62, parts={"county": "Harris County", "city": "Tomball"}, **TEXAS)
DALLAS = place("Dallas", 32.78, -96.8, parts={"county": "Dallas County", "city": "Dallas"}, **TEXAS)
PARIS = place("Paris", 48.86, 2.35, country_code="fr")
rankings = st.lists(st.sampled_from([HOUSTON, TOMBALL, DALLAS, PARIS]), max_size=6)


def test_each_level_asks_for_more_of_the_address():
    scores = score([PARIS, DALLAS, TOMBALL, HOUSTON], HOUSTON)
    levels = ["country", "state", "county", "city", "street"]
    assert [scores.mean(f"mrr@5/{level}") for level in levels] == [1 / 2, 1 / 2, 1 / 3, 1 / 4, None]
    assert [scores.mean(f"mrr@{cutoff}") for cutoff in (1, 3, 5)] == [0, 0, 1 / 4]


def test_distances_and_grains_are_counted_apart():
    scores = score([TOMBALL], HOUSTON) + score([HOUSTON], HOUSTON, "ST") + score([HOUSTON], HOUSTON, abstains=True)
    assert [scores.mean(f"km/{km}") for km in (1, 25, 161)] == [1 / 3, 1 / 3, 2 / 3]
    assert [scores.mean(name) for name in ("right", "right/fine", "right/coarse")] == [1 / 3, 1, 0]


def test_nothing_to_score_is_none():
    assert Scores().mean("right") is None


@given(st.lists(rankings, min_size=1, max_size=6))
def test_leniency_never_lowers_a_score_and_order_does_not_matter(asked):
    each = [score(ranked, HOUSTON) for ranked in asked]
    mean = sum(each, Scores()).mean
    assert mean("right") == mean("mrr@1") <= mean("mrr@3") <= mean("mrr@5") <= 1
    assert mean("km/1") <= mean("km/25") <= mean("km/161")
    assert mean("mrr@5/city") <= mean("mrr@5/county") <= mean("mrr@5/state") <= mean("mrr@5/country")
    assert sum(reversed(each), Scores()).mean("right") == mean("right")
