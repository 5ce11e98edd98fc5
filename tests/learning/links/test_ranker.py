import random

import numpy as np
import pytest

from learning.links.matches import Match
from learning.links.mention import Mention
from learning.links.ranker import Ranker
from tests.places import Atlas, place

US = {"country_code": "us", "region": "US-TX"}
PARIS = place("Paris", 48.86, 2.35, country_code="fr", prominence=0.63)
PARIS_TEXAS = place("Paris", 33.66, -95.56, prominence=0.44, **US)
TEXAS = place("Texas", 31, -99, "STAT", prominence=0.73, **US)
TOWNS = [place(name, 33.5 + at / 10, -95.5, prominence=0.4, **US) for at, name in enumerate(["Reno", "Toco", "Roxton"])]
GEORGIA = place("Georgia", 42, 43, "CTRY", country_code="ge", prominence=0.75)
GEORGIA_STATE = place("Georgia", 33, -83, "STAT", country_code="us", region="US-GA", prominence=0.7)
IN_STORM = Mention("storm", "Paris", "CITY")


@pytest.fixture
def ranker():
    return Ranker(Atlas(PARIS, PARIS_TEXAS, TEXAS, GEORGIA, GEORGIA_STATE, *TOWNS))


def test_with_nothing_known_prominence_and_type_decide(ranker):
    assert ranker.suggest(IN_STORM).place == PARIS
    assert ranker.suggest(Mention("storm", "Georgia", "STAT")).place == GEORGIA_STATE
    assert ranker.suggest(Mention("storm", "Georgia", "CTRY")).place == GEORGIA


def test_unlinked_mentions_locate_their_own_event_only(ranker):
    ranker.suggest(IN_STORM)
    ranker.observe(Mention("storm", town["name"], "CITY") for town in TOWNS)
    assert ranker.suggest(IN_STORM).place == PARIS_TEXAS
    assert ranker.whereabouts("storm").centres[0][1] == pytest.approx(-95.5, abs=0.1)
    assert ranker.suggest(Mention("flood", "Paris", "CITY")).place == PARIS


def test_the_posts_other_places_count(ranker):
    paris = Mention("storm", "Paris", "CITY", others=(Mention("storm", "Texas", "STAT"),))
    assert ranker.suggest(paris).place == PARIS_TEXAS


def test_a_link_is_repeated_until_it_is_forgotten(ranker):
    before = ranker.suggest(IN_STORM)
    ranker.teach(1, IN_STORM, PARIS_TEXAS)
    ranker.fit()
    assert ranker.suggest(Mention("storm", "PARIS", "CITY")).place == PARIS_TEXAS
    ranker.forget(1)
    ranker.fit()
    assert ranker.suggest(IN_STORM) == before


def test_a_name_with_two_answers_is_doubted(ranker):
    ranker.teach(1, IN_STORM, PARIS_TEXAS)
    assert ranker.suggest(IN_STORM).confidence > 0.9
    ranker.teach(2, IN_STORM, PARIS)
    assert ranker.suggest(IN_STORM).confidence < 0.8


def test_a_dropped_pin_is_offered_again(ranker):
    shelter, pin = Mention("storm", "the gym", "HPOI"), place("Gym shelter", 33.6, -95.5, "HPOI", source="pin")
    assert ranker.suggest(shelter) == ([], 0, True)
    ranker.teach(1, shelter, pin)
    assert ranker.suggest(shelter).place == pin


def test_an_unlinkable_name_keeps_its_candidates_but_gets_no_answer(ranker):
    ranker.teach(1, IN_STORM, None)
    suggestion = ranker.suggest(IN_STORM)
    assert suggestion.place is None
    assert len(suggestion.candidates) == 2


def test_at_most_nine_candidates_come_likeliest_first():
    ranker = Ranker(Atlas(*(place("Salem", at, 0, prominence=0.3 + at / 100) for at in range(20))))
    candidates = ranker.suggest(Mention("storm", "Salem")).candidates
    assert [candidate.place["lat"] for candidate in candidates] == list(range(19, 10, -1))


def taught_that_the_small_one_is_meant(share):
    dice = random.Random(0)
    pairs = [[place(f"T{at}", lat, 0, prominence=size) for lat, size in ((0, 0.3), (50, 0.5))] for at in range(301)]
    atlas = Atlas(*(town for pair in pairs for town in pair))
    ranker = Ranker(atlas)
    for at, pair in enumerate(pairs[1:], 1):
        ranker.teach(at, Mention(f"event {at}", f"T{at}", "CITY"), pair[dice.random() >= share])
    ranker.fit()
    return ranker, atlas


def test_answers_overturn_the_prior_and_confidence_follows_their_rate():
    suggestion = taught_that_the_small_one_is_meant(0.75)[0].suggest(Mention("new", "T0", "CITY"))
    assert suggestion.place["prominence"] == 0.3
    assert suggestion.confidence == pytest.approx(0.75, abs=0.08)


def test_the_state_is_repeatable_and_restores_the_same_suggestions():
    (ranker, atlas), (again, _) = (taught_that_the_small_one_is_meant(1) for _ in range(2))
    assert np.array_equal(ranker.state()["weights"], again.state()["weights"])
    restored = Ranker(atlas)
    assert not restored.restore({"weights": np.zeros(3)})
    assert restored.restore(ranker.state())
    assert restored.suggest(Mention("new", "T0")) == ranker.suggest(Mention("new", "T0"))


def test_a_place_that_came_with_its_link_does_not_teach_that_it_could_be_found():
    class Imported(Atlas):
        def matches(self, text, near=(), limit=30):
            return [Match(place(text, 0, 0, source="imported"), 0.94, 0.94)]

    ranker = Ranker(Imported())
    before = ranker.suggest(Mention("storm", "New")).confidence
    for at in range(20):
        ranker.teach(at, Mention(f"event {at}", f"T{at}"), place(f"T{at}", 0, 0, source="imported"))
    ranker.fit()
    assert ranker.suggest(Mention("storm", "New")).confidence == before


def test_a_name_that_is_only_like_the_mentions_is_listed_but_not_suggested():
    class Loose(Atlas):
        def matches(self, text, near=(), limit=30):
            return [Match(PARIS, 0.55, 0.55)]

    suggestion = Ranker(Loose()).suggest(Mention("storm", "Parisar", "CITY"))
    assert 0.1 < suggestion.confidence < 0.6
    assert (suggestion.place, suggestion.candidates[0].place) == (None, PARIS)
