"""The model of a mentions project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Sequence

from annotate.kinds.supplies import Supplies
from learning.mentions.features import PostFeatures
from learning.mentions.tagger import MentionLearner
from learning.metrics import mean_post_f1
from learning.protocol import Answer, Learner, Prediction

PREDICTION_FORMAT = "idrisi-jsonl"
score = mean_post_f1


def default_encoder(language: str) -> str:
    return "dslim/distilbert-NER" if language == "en" else "distilbert/distilbert-base-multilingual-cased"


def for_file(prediction: Prediction) -> Answer:
    return prediction.answer


def make_learner(supplies: Supplies, codes: Sequence[str]) -> Learner[str, PostFeatures]:
    return MentionLearner(supplies.encoder(), codes)
