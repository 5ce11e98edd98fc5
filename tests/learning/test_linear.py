import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from learning.linear import LinearHead, Rows, Taught, quantise

BUCKETS = 6


def make_rows(outputs, seed=0):
    rng = np.random.default_rng(seed)
    dense, hashed = rng.normal(size=(200, 4)).clip(-2, 2), rng.integers(BUCKETS, size=(200, 1), dtype=np.int32)
    targets = (dense[:, 0] + hashed[:, 0] + rng.normal(size=200)).clip(0, 5.9) * max(outputs, 2) // 6
    rows = Rows(quantise(dense), hashed, np.zeros((200, outputs), np.float32))
    return Taught(rows, targets.astype(int)), np.column_stack([dense, np.eye(BUCKETS)[hashed[:, 0]]])


def fitted(head, example):
    while not head.fit(example, steps=30):
        pass
    return head.probabilities(example.rows)


@pytest.mark.parametrize("outputs", [1, 3])
def test_with_no_prior_it_is_scikit_learns_logistic_regression(outputs):
    example, matrix = make_rows(outputs)
    expected = LogisticRegression(C=0.5, fit_intercept=False).fit(matrix, example.targets).predict_proba(matrix)
    ours = fitted(LinearHead(4, BUCKETS, outputs, penalty=2), example)
    np.testing.assert_allclose(ours, expected[:, -outputs:], atol=0.03)


def test_a_warm_start_keeps_nothing_of_examples_that_are_gone():
    (old, _), (new, _) = make_rows(1), make_rows(1, seed=1)
    warm = LinearHead(4, BUCKETS, 1, penalty=2)
    fitted(warm, Taught(old.rows, 1 - old.targets))
    np.testing.assert_allclose(fitted(warm, new), fitted(LinearHead(4, BUCKETS, 1, penalty=2), new), atol=0.03)
