"""On synthetic outcomes."""

import numpy as np
import pytest

from learning.curve import expected_gain, sizes


def outcomes(accuracy, labels, audited=1000):
    hardness = np.random.default_rng(0).random(audited)
    return [hardness < accuracy(max(1, size)) for size in sizes(labels)]


def test_the_points_run_from_no_label_to_all_of_them():
    assert sizes(400) == [0, 12, 25, 50, 100, 141, 200, 283, 400]
    assert (sizes(0), sizes(3)) == ([0], [0, 3])


def test_the_interval_holds_the_gain_of_a_model_that_goes_on_learning():
    _, low, high = expected_gain(sizes(200), outcomes(lambda size: 0.2 + 0.1 * np.log(size), 200))
    assert 0.02 < low < 0.1 * np.log(300 / 200) < high < 0.06


def test_a_flat_curve_promises_nothing_but_a_small_audit_cannot_be_sure():
    few, many = (expected_gain(sizes(100), outcomes(lambda _: 0.8, 100, audited)) for audited in (30, 1000))
    assert few[0] == pytest.approx(0, abs=1e-9)
    assert many[2] < 0.01 < few[2]


@pytest.mark.parametrize(("labels", "audited"), [(39, 100), (100, 29)])
def test_there_is_no_forecast_from_too_little(labels, audited):
    assert expected_gain(sizes(labels), outcomes(lambda _: 0.8, labels, audited)) is None
