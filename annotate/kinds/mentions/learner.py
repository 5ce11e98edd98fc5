"""The model of a mentions project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Sequence

from inference.encoder import Encoder
from learning.mentions.features import PostFeatures
from learning.mentions.tagger import MentionLearner
from learning.metrics import mean_post_f1
from learning.protocol import Learner

PREDICTION_FORMAT = "idrisi-jsonl"
score = mean_post_f1


def default_encoder(language: str) -> str:
    return "dslim/distilbert-NER" if language == "en" else "distilbert/distilbert-base-multilingual-cased"


def make_learner(encoder: Encoder, codes: Sequence[str]) -> Learner[PostFeatures]:
    return MentionLearner(encoder, codes)
