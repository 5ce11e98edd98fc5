import numpy as np

from learning.lessons import span_tags
from learning.mentions.tagger import MentionLearner
from learning.protocol import Restored
from learning.storage import dump_head, load_head
from tests.models import names, teach
from tests.scenes import marks


class ByHeart:
    """A fine-tuned encoder that is right about the posts that say `taught`, and in others marks only `Qorvik`."""

    identity, tags, hinted = "by-heart", span_tags(["CITY"]), True

    def encode(self, words, hints=()):
        place = "Zelmut" if "taught" in words else "Qorvik"
        tags = [[1e-3, 1, 0] if word == place else [1, 1e-3, 0] for word in words]
        return np.zeros((len(words), 8), np.float32), np.array(tags, np.float32)


def learner():
    return MentionLearner(ByHeart(), ["CITY"])


def taught():
    texts = [f"taught {number} water in Zelmut now" for number in range(60)]
    return teach(learner(), *[(text, marks(text, "Zelmut")) for text in texts])


def test_words_that_the_team_has_met_follow_its_habits_and_others_follow_the_encoder():
    text = "water in Zelmut now, and Qorvik"
    assert names(learner(), text) == ["Qorvik"]
    assert names(taught(), text) == ["Zelmut", "Qorvik"]


def test_habits_are_stored_and_outlast_a_fit_to_a_part_of_the_labels():
    restored = learner()
    assert load_head(restored, dump_head(taught())) is Restored.ALL
    restored.fit(complete=False)
    assert names(restored, "water in Zelmut now") == ["Zelmut"]
    restored.fit(complete=True)
    assert names(restored, "water in Zelmut now") == []


def test_a_head_that_was_stored_without_habits_still_serves():
    restored = learner()
    state = {name: array for name, array in taught().state().items() if not name.startswith("habits")}
    assert restored.restore(state) is Restored.ALL
    assert names(restored, "water in Zelmut now, and Qorvik") == ["Qorvik"]


def test_posts_without_words_are_taught_ranked_and_predicted_beside_others():
    model = teach(learner(), ("", {"spans": []}), ("in Qorvik", marks("in Qorvik", "Qorvik")))
    assert names(model, "@someone") == []
    assert set(model.choices([model.encode(""), model.encode("in Qorvik")]).items) == {1}
