import json
from collections import Counter
from random import Random

import pytest
from sklearn.metrics import cohen_kappa_score

from learning.agreement import alpha, alpha_counts, cohen, cohen_counts, fleiss, fleiss_counts, share, share_counts
from learning.agreement_intervals import Estimate, proportion, with_products

LEVELS = ["nominal", "ordinal", "interval", "ratio"]


def summed(items):
    sums = Counter()
    for counts in items:
        sums.update(with_products(counts))
    return sums


def measure(name, items):
    """Each item is a list of units, and each unit a list of labels."""
    if name == "fleiss_kappa":
        return fleiss(summed(map(fleiss_counts, items)))
    if name == "cohen":
        return cohen(summed(cohen_counts(unit[:2] for unit in units) for units in items))
    if name == "share":
        return share(summed(share_counts(sum(u[0] == u[1] for u in units), len(units)) for units in items))
    level = name.removeprefix("alpha_")
    return alpha(summed(alpha_counts(units, level) for units in items), level)


def table(rows):
    return [[[str(label) for label in row if label is not None]] for row in rows]


def test_every_published_value_is_reproduced(shared_data):
    examples = json.loads((shared_data / "agreement" / "published-examples.json").read_text())
    checked = 0
    for example in examples.values():
        for name, published in example["expected"].items():
            digits = len(str(published).partition(".")[2])
            assert round(measure(name, table(example["items"])).value, digits) == published, name
            checked += 1
    assert checked == 8


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # Margins 3, 2 and 3; the coincidences off the diagonal are 1–2 and 2–3, twice each.
        ("fleiss_kappa", 1 - (2 / 4) / (1 - 22 / 64)),
        ("alpha_nominal", 1 - 7 * 2 / (6 + 9 + 6)),
        ("alpha_interval", 1 - 7 * 2 / (6 + 9 * 4 + 6)),
        ("alpha_ordinal", 1 - 7 * 2 * 2.5**2 / (12 * 2.5**2 + 9 * 5**2)),
        ("alpha_ratio", 1 - 7 * (1 / 9 + 1 / 25) / (6 / 9 + 9 / 4 + 6 / 25)),
    ],
)
def test_a_table_small_enough_to_work_out(name, expected):
    figure = measure(name, table([[1, 1], [1, 2], [2, 3], [3, 3], [2, None]]))
    assert (figure.value, figure.n) == (pytest.approx(expected), 4)


def test_cohens_kappa_equals_scikit_learns():
    random = Random(0)
    pairs = [(first := random.choice("aaabc"), random.choice([first, *"bc"])) for _ in range(200)]
    assert measure("cohen", table(pairs)).value == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


@pytest.mark.parametrize("name", ["cohen", "fleiss_kappa", *(f"alpha_{level}" for level in LEVELS)])
def test_with_one_label_in_use_or_nothing_to_score_a_coefficient_is_undefined(name):
    assert measure(name, table([[1, 1]] * 10)) == Estimate(None, None, None, 10)
    assert measure(name, []) == Estimate(None, None, None, 0)


def test_full_agreement_on_a_few_items_is_not_certainty():
    figure = measure("share", table([[1, 1]] * 10))
    assert (figure.value, figure.low, figure.high) == (1, pytest.approx(0.722, abs=1e-3), 1)
    assert figure.low == pytest.approx(proportion(10, 10).low)


def test_units_that_repeat_within_an_item_do_not_narrow_the_interval():
    rows = [[1, 1]] * 30 + [[1, 2]] * 10
    once = measure("share", table(rows))
    tenfold = measure("share", [units * 10 for units in table(rows)])
    assert (tenfold.low, tenfold.high, tenfold.n) == (pytest.approx(once.low), pytest.approx(once.high), 40)
    assert (once.low, once.high) == pytest.approx((proportion(30, 40).low, proportion(30, 40).high), abs=0.01)


def simulated(random, count):
    """Some items are hard throughout, so that the units of an item are far from independent."""
    items = []
    for _ in range(count):
        care, people = random.choice([0.97, 0.97, 0.4]), random.randint(2, 4)
        truths = random.choices("1234", [5, 3, 1, 1], k=random.randint(1, 4))
        items.append([[t if random.random() < care else random.choice("1234") for _ in range(people)] for t in truths])
    return items


@pytest.mark.parametrize("name", ["share", "cohen", "fleiss_kappa", "alpha_nominal", "alpha_ordinal"])
def test_intervals_cover_the_truth_nineteen_times_in_twenty(name):
    random = Random(1)
    truth = measure(name, simulated(random, 10_000)).value
    for items, most in ((15, 0.995), (80, 0.98)):
        figures = [measure(name, simulated(random, items)) for _ in range(300)]
        covered = sum(figure.low <= truth <= figure.high for figure in figures) / len(figures)
        print(f"{name}, {items} items: {covered:.3f}")
        assert 0.92 <= covered <= most
