"""The posts here are synthetic."""

from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from django.conf import settings

from annotate.kinds.categories.learner import default_encoder
from inference.encoder import Encoder
from learning.categories.classifier import CategoryLearner
from learning.loop import ActiveLoop
from learning.protocol import Posting, Restored
from learning.simulation import converge
from learning.storage import dump_head, load_head
from learning.strategies import active

DESCRIBED = {
    "damage": "Homes, roads or bridges damaged or destroyed.",
    "dead": "People killed or injured, and the death toll.",
    "chat": "Everyday chat about food, sport or music.",
}
BRIDGE, TOLL, PIZZA = "The old bridge collapsed overnight", "Nine people died, officials say", "Best pizza ever, lol"
WRECK, CAT = "A collapsed bridge and destroyed homes.", "A band plays music while friends eat pizza."


@cache
def encoder(language="en"):
    made = Encoder(default_encoder(language), settings.ENCODER_CACHE)
    made.embed = cache(made.embed)
    return made


class Tuned:
    """The real encoder, with logits that favour one tag."""

    def __init__(self, tags, favourite):
        self.identity, self.width, self.tags = "tuned", encoder().width, tags
        self._logits = np.array([5 * (tag == favourite) for tag in tags], np.float32)

    def embed(self, text):
        return encoder().embed(text)[0], self._logits


def learner(descriptions=DESCRIBED, **options):
    return CategoryLearner(encoder(), descriptions, **{"cleaning": "keep", **options})


def teach(model, examples):
    for key, (question, *labels) in enumerate(examples):
        model.teach(key, model.encode(question), {"labels": labels})
    converge(model)
    return model


def predict(model, question):
    return model.predict(model.encode(question))


def suggested(model, *questions):
    return [" ".join(predict(model, question).answer["labels"]) for question in questions]


@pytest.mark.parametrize("multiple", [False, True])
def test_suggestions_start_from_the_descriptions(multiple):
    assert suggested(learner(multiple=multiple), BRIDGE, TOLL, PIZZA) == ["damage", "dead", "chat"]


def test_english_descriptions_serve_arabic_and_chinese_posts():
    model = CategoryLearner(encoder("zh"), DESCRIBED)
    posts = "انهيار الجسر وتدمير المنازل", "مقتل تسعة أشخاص وإصابة آخرين", "地震造成九人死亡", "今晚吃火锅看球赛"
    assert suggested(model, *posts) == ["damage", "dead", "dead", "chat"]


def test_examples_overrule_the_descriptions_until_they_are_forgotten():
    drills = [(f"Drill {name}: pretend that the bridge collapsed", "chat") for name in "abcdefgh"]
    model = teach(learner(), drills)
    drill = "Drill: pretend that the old bridge collapsed"
    assert suggested(model, drill) == ["chat"]
    for key in range(len(drills)):
        model.forget(key)
    converge(model)
    assert suggested(model, drill) == ["damage"]


def test_a_post_takes_several_labels_or_none():
    both = [(f"Bridge {name} collapsed and people died", "damage", "dead") for name in "abcd"]
    neither = [(f"Weather for {day}: mild",) for day in ("Monday", "Tuesday", "Friday", "Sunday")]
    model = teach(learner(multiple=True), [*both, *neither, (PIZZA, "chat")])
    assert suggested(model, "A bridge collapsed, people died", "Weather for today: mild") == ["damage dead", ""]


def test_a_rare_class_is_favoured_in_the_choice_but_not_in_its_chance():
    examples = [("Sirens again", "a")] * 12 + [("Sirens again", "b")] * 6 + [("All quiet", "a")] * 100
    prediction = predict(teach(learner({"a": "One", "b": "Other"}), examples), "Sirens again")
    assert prediction.answer == {"labels": ["b"]}
    assert prediction.confidence == pytest.approx(1 / 3, abs=0.15)
    assert [option["code"] for option in prediction.options] == ["a", "b"]


def noisy(right):
    """Posts of two plain topics, of which this share have their topic's label."""
    dice, names = Random(0), [*map("".join, product("bdklmt", "aeiou", "nr"))]
    return [
        (f"{post} {name}", label if dice.random() < right else other)
        for name in names
        for post, label, other in ((BRIDGE, "damage", "chat"), (PIZZA, "chat", "damage"))
    ]


@pytest.mark.parametrize("multiple", [False, True])
@pytest.mark.parametrize("right", [0.75, 1.0])
def test_confidence_follows_how_often_the_labels_bear_it_out(right, multiple):
    model = teach(learner(multiple=multiple), noisy(right))
    assert np.mean([predict(model, post).confidence for post in (BRIDGE, PIZZA)]) == pytest.approx(right, abs=0.12)


def test_out_of_fold_chances_owe_nothing_to_an_examples_own_label():
    examples = noisy(1.0)
    model = teach(learner(), examples)
    model.teach(-1, model.encode(TOLL), {"labels": ["chat"]})
    before = model.probabilities([model.encode(TOLL)])[0]
    converge(model)
    assert model.out_of_fold().keys() == {-1, *range(len(examples))}
    assert model.out_of_fold()[-1] == pytest.approx(before)
    assert model.probabilities([model.encode(TOLL)])[0, 2] > before[2] + 0.05


@pytest.mark.parametrize("hashtags_tell", [False, True])
def test_validation_removes_hashtags_only_where_they_are_noise(hashtags_tell):
    dice, noise = Random(0), ["Pizza", "Bridge", "Dead", "Music", "Roads", "Sport", "Killed", "Homes", "Food", "Toll"]
    examples = []
    for number in range(60):
        label, word = [("a", "north"), ("b", "south")][number % 2]
        tags = " ".join(f"#{tag}" for tag in dice.sample(noise, 6))
        examples.append((f"going #{word} {tags}" if hashtags_tell else f"going {word} {tags}", label))
    model = teach(learner({"a": "One", "b": "Other"}, cleaning="auto"), examples)
    assert model.cleaned is not hashtags_tell
    again = learner({"a": "One", "b": "Other"}, cleaning="auto")
    load_head(again, dump_head(model))
    assert again.cleaned is model.cleaned


def test_removal_makes_the_model_blind_to_places_and_hashtags():
    model = learner(cleaning="remove")
    assert predict(model, "Bridge down in Kerala #pizza") == predict(model, "Bridge down at Houston #deathtoll")


def test_the_queue_prefers_doubt_about_a_rare_class():
    def first_pick(rare):
        counts = {label: 2 if label == rare else 20 for label in DESCRIBED}
        posts = {"damage": BRIDGE, "dead": TOLL, "chat": PIZZA}
        loop = ActiveLoop(
            teach(learner(), [(posts[label], label) for label in counts for _ in range(counts[label])]), active
        )
        loop.offer(0, "Lol, my garden fence is broken")
        loop.offer(1, "Lol, my cousin got hurt")
        return loop.rank(1)

    assert [first_pick("damage"), first_pick("dead")] == [[0], [1]]


def test_captions_are_read_with_the_text():
    model = teach(learner(), [(Posting("Look", [WRECK]), "dead"), (Posting("Look", [CAT]), "chat")] * 6)
    assert suggested(model, Posting("Look", [WRECK]), Posting("", [CAT]), Posting(TOLL, [], [[]])) == [
        "dead",
        "chat",
        "dead",
    ]


@pytest.mark.parametrize(
    ("share", "wrecks", "label"), [(0.5, 2, "damage"), (0.5, 1, "chat"), (0.25, 1, "damage"), (0.9, 3, "chat")]
)
def test_keyframes_vote_by_their_share(share, wrecks, label):
    frames = [WRECK] * wrecks + [CAT] * (4 - wrecks)
    answer = predict(learner(frame_share=share), Posting("", [], [[CAT], [], frames])).answer
    assert answer["labels"] == [label]
    assert [[score > 0.5 for score in strip] for strip in answer["frames"]] == [
        [label == "chat"],
        [],
        [(frame == WRECK) == (label == "damage") for frame in frames],
    ]


def test_a_long_clip_is_one_example():
    def chance(frames):
        model = teach(learner(), [(Posting("", [], [[WRECK] * frames]), "chat")])
        return model.probabilities([model.encode(WRECK)])[0, 2]

    assert chance(16) == pytest.approx(chance(1), abs=0.02)


def test_a_fine_tuned_encoders_logits_are_the_prior_if_it_has_every_label():
    assert suggested(CategoryLearner(Tuned(["old", "chat", "dead", "damage"], "dead"), DESCRIBED), PIZZA) == ["dead"]
    assert suggested(CategoryLearner(Tuned(["dead", "damage"], "dead"), DESCRIBED), PIZZA) == ["chat"]


def test_a_stored_head_predicts_the_same_and_outlives_a_change_of_labels():
    model = teach(learner(), [(f"{BRIDGE} {name}", "chat") for name in "abcdefgh"])
    stored, same, fewer = (
        dump_head(model),
        learner(),
        learner({"fire": "Flames.", "chat": "Chat.", "damage": "Damage."}),
    )
    assert load_head(same, stored) is Restored.ALL
    assert predict(same, BRIDGE) == predict(model, BRIDGE)
    assert load_head(fewer, stored) is Restored.PART
    fewer.teach(0, fewer.encode(TOLL), {"labels": ["dead"]})
    fewer.teach(1, fewer.encode("Flames on the hill"), {"labels": ["fire"]})
    fewer.fit(complete=False)
    assert suggested(fewer, BRIDGE) == ["chat"]
    converge(fewer)
    assert suggested(fewer, BRIDGE) == ["damage"]
    assert load_head(CategoryLearner(Tuned([], ""), DESCRIBED), stored) is Restored.NOTHING


@pytest.mark.parametrize("multiple", [False, True])
@pytest.mark.parametrize("descriptions", [{"a": "Same"}, {"a": "Same", "b": "Same"}, {"a": "", "b": "the"}])
def test_bare_label_sets_and_wordless_posts_give_finite_chances(descriptions, multiple):
    posts = ["", "https://t.co/x", "🌊", "\x00", "the"]
    model = teach(learner(descriptions, multiple=multiple, cleaning="remove"), [(post, "a") for post in posts])
    assert all(0 <= predict(model, post).confidence <= 1 for post in posts)
    assert np.isfinite(model.choices([*map(model.encode, posts)]).weights).all()
