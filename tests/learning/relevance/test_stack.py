import numpy as np
import pytest

from learning.relevance import stack
from learning.relevance.decay import FORMS, STRETCHED, fit_decay, quantile_bins
from learning.relevance.measures import measure
from learning.relevance.situation import Situation
from learning.relevance.stack import Evidence, Stack, scores_of, surroundings


def evidence(*situations, chances=(0.2, 0.4, 0.4), tuned=np.nan):
    count = len(situations)
    return Evidence(np.tile(chances, (count, 1)), np.full(count, tuned), np.array([*map(surroundings, situations)]))


@pytest.mark.parametrize(
    ("form", "parameters"),
    [("linear", (0.9, 0.001)), ("exponential", (0.8, 0.01)), ("inverse", (20, 25)), (STRETCHED, (0.9, 0.02, 0.5))],
)
def test_each_curve_is_recovered_from_its_own_scores(form, parameters):
    distances = np.repeat(np.linspace(1, 25, 20) ** 2, 70)
    best = fit_decay(distances, FORMS[form](distances, *parameters)).curves[0]
    assert (best.form, best.parameters, best.r2) == (form, pytest.approx(parameters, rel=0.02), pytest.approx(1))


def test_bins_hold_seventy_posts_and_equal_distances_share_one():
    assert set(quantile_bins(np.arange(700.0), np.zeros(700)).counts) == {70}
    assert quantile_bins(np.r_[np.zeros(300), np.arange(1.0, 401)], np.zeros(700)).counts[0] >= 300


def test_no_curve_is_fitted_to_too_little():
    scores = np.tile([0.0, 1.0], 50)
    assert fit_decay(np.arange(40.0), scores[:40]) is None
    assert fit_decay(np.full(100, np.nan), scores) is None
    assert fit_decay(np.zeros(100), scores) is None
    assert fit_decay(np.arange(100.0), np.ones(100)) is None


def test_with_no_label_near_and_fresh_beats_unknown_which_beats_far_and_late():
    near, unknown, far = scores_of(Stack().chances(evidence(Situation(1, 2), Situation(), Situation(900, 900))))
    assert near > unknown > far
    assert unknown == pytest.approx(0.6)


def test_a_tuned_score_moves_the_result_towards_itself():
    low, high = (scores_of(Stack().chances(evidence(Situation(), tuned=score)))[0] for score in (0.1, 0.9))
    assert 0.1 < low < 0.6 < high < 0.9


def test_distance_is_learned_where_the_words_say_nothing_and_a_post_without_it_gets_the_mean():
    km = np.random.default_rng(0).uniform(0, 20, 400) ** 2
    situations = [Situation(each) if number % 4 else Situation() for number, each in enumerate(km)]
    fitted = Stack()
    fitted.fit(evidence(*situations), np.where(km < 100, 2, 0))
    asked = evidence(Situation(5), Situation(), Situation(350))
    assert scores_of(fitted.chances(asked)) == pytest.approx([1, 0.5, 0], abs=0.15)
    (restored := Stack()).restore(fitted.state())
    assert restored.chances(asked) == pytest.approx(fitted.chances(asked))


def test_left_out_scores_are_those_of_a_fit_without_the_example(monkeypatch):
    monkeypatch.setattr(stack, "_STIFF_UNTIL", 0)
    rng = np.random.default_rng(1)
    situations, grades = [Situation(*row) for row in rng.uniform(0, 300, (12, 2))], rng.integers(3, size=12)
    expected = []
    for at in range(12):
        (without := Stack()).fit(evidence(*situations[:at], *situations[at + 1 :]), np.delete(grades, at))
        expected += scores_of(without.chances(evidence(situations[at]))).tolist()
    assert sorted(Stack().fit(evidence(*situations), grades)[0]) == pytest.approx(sorted(expected), abs=1e-3)


def test_measures_match_those_worked_by_hand():
    found = measure([0.1, 0.3, 0.8, 0.8], [0, 0.5, 1, 1])
    assert found[:6] == pytest.approx((4, 0.0325**0.5, 0.175, 1 - 0.13 / 0.6875, 1, 3))
    assert found.gini == pytest.approx(5.2 / (2 * 16 * 0.5))
    assert measure(np.linspace(0, 0.5, 2000), np.zeros(2000)).entropy == pytest.approx(np.log(0.5), abs=0.03)


def test_what_cannot_be_measured_is_none():
    assert measure([], []).rmse is None
    flat = measure([0] * 20, [1] * 20)
    assert (flat.rmse, flat.r2, flat.spearman, flat.entropy, flat.gini) == (1, None, None, None, None)
