from random import Random

import pytest

from learning.reliability import Vote, fit, posterior


def test_with_no_counts_the_posterior_is_bayes_rule_on_trust():
    chances = posterior([Vote("a", 0.9, {}), Vote("b", 0.6, {})], classes=2)
    assert chances["a"] == pytest.approx(0.9 * 0.4 / (0.9 * 0.4 + 0.1 * 0.6))


def test_the_fit_finds_who_is_reliable_without_any_key_and_beats_the_majority():
    random, accuracy = Random(0), [0.95, 0.9, 0.55, 0.55, 0.55]
    truths = [random.choice("ab") for _ in range(1500)]
    other = {"a": "b", "b": "a"}
    questions = [
        tuple((rater, truth if random.random() < right else other[truth]) for rater, right in enumerate(accuracy))
        for truth in truths
    ]
    confusions = fit(questions, dict.fromkeys(range(5), 0.8), classes=2)

    for rater, right in enumerate(accuracy):
        row = confusions[rater]["a"]
        assert row["a"] / sum(row.values()) == pytest.approx(right, abs=0.06)
    weighted = majority = 0
    for question, truth in zip(questions, truths, strict=True):
        weighted += posterior([Vote(given, 0.8, confusions[rater]) for rater, given in question], 2).get(truth, 0) > 0.5
        majority += sum(given == truth for _, given in question) >= 3
    assert weighted > majority + 0.05 * len(truths)


def test_a_habit_of_confusing_two_classes_is_learned_and_spares_the_others():
    questions = [((0, truth), (1, truth), (2, truth.replace("b", "a"))) for truth in "abc" * 50]
    habit = fit(questions, dict.fromkeys(range(3), 0.8), classes=3)[2]
    assert posterior([Vote("a", 0.8, habit), Vote("b", 0.8, {})], 3)["b"] > 0.8
    assert posterior([Vote("c", 0.8, habit), Vote("b", 0.8, {})], 3)["c"] > 0.8
