from learning.loop import ActiveLoop, Limits
from learning.metrics import mean_post_f1
from learning.simulation import Example, converge, simulate
from learning.strategies import random_order, uncertain_and_diverse
from tests.models import names, new_learner
from tests.scenes import marks

PLAIN = [
    f"{first} {second}" for first in ("please send", "we have", "nobody needs") for second in ("rice", "clean water")
]


def test_the_working_set_keeps_its_most_uncertain_posts_within_its_bytes():
    loop = ActiveLoop(new_learner(), uncertain_and_diverse, limits=Limits(candidate_bytes=15_000))
    for key, text in enumerate(["Help is needed at Mundakayam Junction", *PLAIN]):
        loop.offer(key, text)
    assert loop.candidates.nbytes > 15_000
    ranked = loop.rank(50)
    assert ranked[0] == 0
    assert set(ranked) == set(loop.candidates.entries)
    assert loop.candidates.nbytes == sum(entry.nbytes for entry in loop.candidates.entries.values()) <= 15_000


def test_the_oldest_example_is_forgotten_when_there_are_too_many():
    loop = ActiveLoop(new_learner(), random_order, limits=Limits(examples=2))
    text = "Floods in Derna"
    for key in range(2):
        loop.teach(key, text, marks(text))
    converge(loop.learner)
    assert names(loop.learner, text) == []
    for key in range(2, 4):
        loop.teach(key, "Floods in Tobruk", marks("Floods in Tobruk", "Tobruk"))
    converge(loop.learner)
    assert names(loop.learner, text) == ["Derna"]


def test_a_simulation_labels_a_whole_pool_that_is_larger_than_the_working_set():
    texts = [f"boat {number} has reached zzyzx" for number in range(30)]
    pool = [Example(text, marks(text, "zzyzx")) for text in texts]
    options = {"budget": 400, "seed": 0, "limits": Limits(candidates=4)}
    curve = simulate(new_learner(), uncertain_and_diverse, pool, pool[:3], mean_post_f1, **options)
    assert list(curve) == [(25, 1), (30, 1)]
