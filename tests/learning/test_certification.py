"""On synthetic pools, whose true precision at every confidence is known."""

import numpy as np
import pytest

from learning.certification import RISK, Evidence, risk_of

POOL = np.linspace(0, 1, 1000)


def evidence(audited, chance, seed=0, pool=100_000, taken=0):
    """`chance` gives, for some confidences, how likely each answer is to be right."""
    random = np.random.default_rng(seed)
    confidences = random.random(audited)
    return Evidence.of(POOL, confidences, random.random(audited) < chance(confidences), pool, taken)


def good_above(edge):
    return lambda confidences: np.where(confidences > edge, 0.99, 0.4)


def test_a_model_just_short_of_the_precision_is_seldom_certified_at_any_threshold():
    granted = [evidence(400, lambda _: 0.899, seed).certify(0.9, RISK).threshold is not None for seed in range(300)]
    assert np.mean(granted) <= RISK


def test_the_threshold_goes_down_to_about_where_the_precision_gives_out():
    found = evidence(2000, good_above(0.4)).certify(0.9, RISK)
    assert 0.29 < found.threshold < 0.41  # The true precision is 90% at 0.29.
    assert found.wrong < 0.1 * found.supporting


def test_wrong_answers_among_the_very_surest_do_not_end_the_search():
    confidences = np.linspace(0, 1, 400)
    assert Evidence.of(POOL, confidences, confidences < 0.98, 100_000).certify(0.9, RISK).threshold == 0


def test_a_model_that_is_sure_of_everything_is_judged_on_everything():
    def found(wrong):
        return Evidence.of([1] * 50, [1] * 200, np.arange(200) >= wrong, 5000).certify(0.9, RISK)

    assert found(2) == (1, 200, 2)
    assert found(30).threshold is None


@pytest.mark.parametrize("hazard", [{"pool": 30}, {"taken": 300_000}])
def test_a_tiny_pool_or_one_whose_easy_items_were_taken_needs_stronger_evidence(hazard):
    assert evidence(400, lambda _: 0.95).certify(0.9, RISK).threshold is not None
    assert evidence(400, lambda _: 0.95, **hazard).certify(0.9, RISK).threshold is None


@pytest.mark.parametrize("audited", [0, 20])
def test_too_small_an_audit_takes_no_risk_and_says_how_many_more_would_do(audited):
    small = evidence(audited, good_above(0.2))
    assert not small.could_pass(0.9, RISK)
    more = small.answers_needed(0.9, RISK)
    assert more < 500
    assert evidence(audited + more, good_above(0.2)).certify(0.9, RISK).threshold is not None


def test_no_number_of_answers_is_asked_for_a_precision_that_the_model_lacks():
    assert evidence(400, lambda _: 0.8).answers_needed(0.9, RISK) is None


def test_any_number_of_requests_stay_within_the_risk():
    assert 0.99 * RISK < sum(map(risk_of, range(1000))) < RISK
