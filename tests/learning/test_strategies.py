import numpy as np
import pytest

from learning.duplicates import WIDTH, echoes, sketch
from learning.protocol import Choices
from learning.strategies import STRATEGIES, Pool, uncertain_and_diverse

BRIDGE = "The old bridge at Aluva has collapsed and forty families are cut off tonight"
OTHERS = ["Shelters need blankets and drinking water", "Trains to the coast run again from Monday"]


def make_pool(texts, probabilities, taken=()):
    sure = np.array(probabilities, np.float32)
    choices = Choices(np.column_stack([sure, 1 - sure]), np.arange(len(texts)), np.ones(len(texts), np.float32))
    return Pool(
        choices, *(np.array([sketch(text) for text in each], np.float32).reshape(-1, WIDTH) for each in (texts, taken))
    )


def order(pool):
    return uncertain_and_diverse(pool, 3, np.random.default_rng(0)).tolist()


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_orders_the_whole_pool(name):
    pool = make_pool([BRIDGE, BRIDGE, *OTHERS, ""], [0.5, 0.5, 1, 1, 1])
    assert sorted(STRATEGIES[name](pool, 2, np.random.default_rng(0))) == list(range(5))


def test_the_least_certain_item_is_first():
    assert order(make_pool([BRIDGE, *OTHERS], [0.99, 0.2, 0.55])) == [2, 1, 0]


def test_of_two_equally_uncertain_items_the_less_familiar_is_first():
    related = "The old bridge at Aluva will be rebuilt by the army next spring"
    assert order(make_pool([related, OTHERS[0]], [0.6, 0.6], taken=[BRIDGE])) == [1, 0]


def test_retweets_of_an_uncertain_post_come_after_every_other_post():
    copies = [f"RT @user{number}: {BRIDGE[:66]}… https://t.co/{number}" for number in range(300)]
    assert order(make_pool([BRIDGE, *OTHERS, *copies], [0.5, 0.9, 0.99] + [0.51] * 300))[:3] == [0, 1, 2]


def test_a_copy_of_a_labelled_post_comes_last():
    assert order(make_pool([f"RT @news: {BRIDGE}", *OTHERS], [0.5, 0.9, 0.99], taken=[BRIDGE])) == [1, 2, 0]


def test_chinese_copies_are_found_without_spaces():
    texts = ["郑州地铁五号线进水，多名乘客被困车厢", "转发：郑州地铁五号线进水，多名乘客被困", "新乡急需冲锋舟和饮用水"]
    pool = make_pool(texts, [1, 1, 1])
    assert echoes(pool.sketches, pool.taken).tolist() == [False, True, False]
