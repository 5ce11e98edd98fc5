from collections import Counter
from random import Random

from learning.curriculum import MOST_HELD_OUT, afresh, held_out, update


def test_more_labels_never_hold_out_what_was_trained_on():
    dice = Random(0)
    marks = [dice.getrandbits(64) - 2**63 for _ in range(20_000)]
    trained = set()
    for count in (300, 1000, 7000, 20_000):
        held = held_out(marks[:count])
        assert held.isdisjoint(trained)
        assert 0.5 < len(held) / min(count / 10, MOST_HELD_OUT) < 1.5
        trained |= set(marks[:count]) - held
    assert len(held) == MOST_HELD_OUT


def test_an_update_replays_a_small_event_as_much_as_a_large_one():
    earlier = {name: [(name, row) for row in range(size)] for name, size in (("large", 9000), ("small", 500))}
    new = [("new", row) for row in range(400)]
    shown = update(new, earlier, seed=1)
    assert Counter(name for name, _ in shown.examples) == {"new": 800, "large": 400, "small": 400}
    whole = afresh([*earlier["large"], *earlier["small"], *new])
    assert len(shown.examples) * shown.epochs < len(whole.examples) * whole.epochs / 10


def test_an_update_with_much_that_is_new_goes_over_everything():
    shown = update([3, 4], {"event": [1, 2]}, seed=1)
    assert (sorted(shown.examples), shown.replayed) == ([1, 2, 3, 4], 2)
