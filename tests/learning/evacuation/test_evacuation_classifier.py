from functools import cache
from random import Random

import numpy as np
import pytest
from django.conf import settings

from annotate.kinds.evacuation.answers import validate
from annotate.kinds.evacuation.learner import default_encoder
from inference.encoder import Encoder
from learning.evacuation.classifier import EvacuationLearner
from learning.evacuation.features import DISTANCE, EMBEDDED, MOVEMENT, View
from learning.evacuation.members import Batch, try_all
from learning.evacuation.timeline import LABELS, Rules
from learning.loop import ActiveLoop
from learning.protocol import Restored
from learning.storage import dump_head, load_head
from learning.strategies import active
from tests.tracks import SETTLED, timeline

WORDS = {
    "evacuated": ["We evacuated to my sister's", "Evacuated to a hotel inland", "We had to evacuate the house"],
    "sheltered": ["Riding out the storm at home", "Staying home for this storm", "At home, the storm is loud"],
    "unclear": ["Pizza for lunch", "Great pasta for dinner", "Having soup for lunch"],
}


@cache
def encoder():
    return Encoder(default_encoder("en"), settings.ENCODER_CACHE)


def taught(examples, rules=None):
    learner = EvacuationLearner(encoder(), rules or Rules())
    for key, (posts, label) in enumerate(examples):
        learner.teach(key, learner.encode(posts), {"label": label})
    assert learner.fit(complete=True)
    return learner


def speakers(count):
    """Authors with no position, who say what they did."""
    rng = Random(0)
    return [(timeline((rng.uniform(-20, 20), None, rng.choice(WORDS[one]))), one) for one in LABELS * count]


def answer(learner, posts):
    return learner.predict(learner.encode(posts)).answer


def test_bins_hold_distance_movement_and_only_what_passes_the_filter():
    learner = taught([])
    batch = Batch([learner.encode(timeline(*SETTLED, (1, 0, "lunch"), (30, 100, "evacuated"), (31, 100, "tea")))])
    daily, filtered = (batch.columns(View(24, filtered, 7))[0] for filtered in (False, True))
    assert daily[7, DISTANCE] == pytest.approx([1, 0, 0], abs=0.01)
    assert daily[8, DISTANCE] == pytest.approx([0.01, 0.74, 0.5], abs=0.01)
    assert daily[8, MOVEMENT] == pytest.approx([1, 0], abs=0.01)
    assert np.flatnonzero(filtered.any(axis=1)).tolist() == [8]
    assert batch.columns(View(48, False, 7))[0, 4, MOVEMENT][1] > 0.95


def test_a_long_timeline_embeds_few_posts_and_keeps_the_relevant_ones():
    features = taught([]).encode(timeline(*((hour / 50, 0, "lunch") for hour in range(7000)), (150, 0, "evacuated")))
    assert features.keys.tolist() == [*range(EMBEDDED), 7000]


def test_a_members_held_out_scores_owe_nothing_to_the_authors_own_label():
    examples = speakers(4)
    learner = taught([])
    batch = Batch([learner.encode(posts) for posts, _ in examples])
    # Labels by chance cannot be predicted, though a member that saw them fits them.
    labels = np.array([0, 0, 0, 1, 1, 1, 2, 2, 2, 0, 1, 2])
    trials = list(try_all(batch, labels, 7))
    assert len({(trial.sort, trial.view) for trial in trials}) == 48
    fine = trials[0]
    assert (fine.member(batch).scores(batch).argmax(axis=1) == labels).mean() > 0.7
    assert (fine.held_out.argmax(axis=1) == labels).mean() < 0.4


def test_the_rule_suggests_first_and_then_wording_is_learned():
    posts = timeline((-5, None, "nice weather"), (3, None, "We evacuated to a friend's house"))
    assert answer(taught([]), posts)["label"] == "unclear"
    learner = taught(speakers(12))
    learned = answer(learner, posts)
    assert (learned["label"], learned["evidence"]) == ("evacuated", [1])
    assert learned["reason"].startswith("No home was found")
    assert validate(learned, "", LABELS)["label"] == "evacuated"
    assert answer(learner, timeline((3, None, "Home for the storm")))["label"] == "sheltered"
    assert answer(learner, timeline((3, None, "We evacuated"))._replace(onset=None))["label"] == "evacuated"


def test_labels_overrule_the_rule():
    """This team counts a move of 3 km as sheltering."""

    def mover(km, hours):
        return timeline(*SETTLED, (hours, km), (hours + 20, km))

    examples = [
        (mover(km, hours), label) for km, label in ((3, "sheltered"), (90, "evacuated")) for hours in range(-20, 0)
    ]
    assert answer(taught([]), mover(3.2, -7.5))["label"] == "evacuated"
    learner = taught(examples)
    assert [answer(learner, mover(km, -7.5))["label"] for km in (3.2, 80)] == ["sheltered", "evacuated"]


def test_a_stored_model_answers_the_same_and_only_under_the_same_settings():
    examples = speakers(4)
    learner, restored = taught(examples), taught([])
    stored = dump_head(learner)
    assert load_head(restored, stored) is Restored.ALL
    restored.teach(0, restored.encode(examples[0][0]), {"label": "unclear"})
    restored.fit(complete=False)
    for posts, _ in examples:
        assert restored.predict(restored.encode(posts)) == learner.predict(learner.encode(posts))
    assert load_head(taught([], Rules(period_days=3)), stored) is Restored.NOTHING


def test_nothing_is_left_of_a_forgotten_author():
    examples = speakers(4)
    learner = taught(examples)
    learner.forget(len(examples) - 1)
    learner.fit(complete=True)
    np.testing.assert_equal(dict(learner.state()), dict(taught(examples[:-1]).state()))


@pytest.mark.parametrize(
    "posts", [timeline(), timeline(*SETTLED, *((hour, 0, "same") for hour in range(-160, 160, 4)))]
)
def test_authors_who_are_all_alike_with_one_label_can_be_fitted(posts):
    assert answer(taught([(posts, "sheltered")] * 60), posts)["label"] == "sheltered"


def test_the_author_on_whom_the_committee_is_split_comes_first():
    places = {"evacuated": 50, "sheltered": 0}

    def author(said, went, number):
        return timeline(*SETTLED, (1, places[went], WORDS[said][number % 3]), (20, places[went]))

    loop = ActiveLoop(taught([]), active)
    for key in range(12):
        label = LABELS[key % 2]
        loop.teach(key, author(label, label, key), {"label": label})
    loop.learner.fit(complete=True)
    for key, (said, went) in enumerate([LABELS[:1] * 2, LABELS[:2], LABELS[1:2] * 2], 100):
        loop.offer(key, author(said, went, key))
    assert loop.rank(3)[0] == 101
