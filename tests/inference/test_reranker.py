import pytest

from inference.reranker import Reranker, blend, training_pairs
from learning.links.mention import Candidate, Mention, Suggestion
from tests.places import Atlas, place

FRANCE = place("Paris", 48.86, 2.35, address="Paris, France")
TEXAS = place("Paris", 33.66, -95.56, address="Paris, Texas")
MENTION = Mention("storm", "Paris", "CITY", "Flooding in Paris, France")
SUGGESTION = Suggestion([Candidate(FRANCE, 0.6), Candidate(TEXAS, 0.3)], 0.6, abstains=False)


def test_each_link_gives_one_right_and_one_wrong_pair_and_repeats_are_capped():
    pairs = training_pairs([(MENTION, TEXAS)] * 50, Atlas(FRANCE, TEXAS))
    assert [(pair.address, pair.right) for pair in pairs] == [("Paris, Texas", True), ("Paris, France", False)] * 3


def test_blending_reorders_without_adding_probability():
    blended = blend(MENTION, SUGGESTION, [-2, 2], 0.5)
    assert blended.place == TEXAS
    assert sum(candidate.probability for candidate in blended.candidates) == pytest.approx(0.9)
    assert blend(MENTION, SUGGESTION, [-2, 2], 0).confidence == pytest.approx(0.6)


def test_training_overturns_what_the_model_thought_and_survives_saving(tmp_path):
    reranker = Reranker("cross-encoder/ms-marco-MiniLM-L6-v2")
    assert reranker.rerank(MENTION, SUGGESTION, share=1).place == FRANCE
    reranker.fit(training_pairs([(MENTION, TEXAS)], Atlas(FRANCE, TEXAS)), epochs=12)
    reranker.save(tmp_path)
    assert Reranker(str(tmp_path)).rerank(MENTION, SUGGESTION, share=1).place == TEXAS
