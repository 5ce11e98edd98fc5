"""The real encoders, opened once for all tests."""

from functools import cache

from django.conf import settings

from annotate.kinds.mentions.learner import default_encoder
from annotate.kinds.mentions.presets import IDRISI_TYPES
from inference.encoder import Encoder
from learning.mentions.tagger import MentionLearner
from learning.simulation import converge

CODES = [label["code"] for label in IDRISI_TYPES]


@cache
def _open(source):
    return Encoder(source, settings.ENCODER_CACHE)


def encoder(language="en"):
    return _open(default_encoder(language))


def new_learner(language="en", codes=CODES):
    return MentionLearner(encoder(language), codes)


def teach(learner, *examples):
    """Fits to (text, answer) pairs, whose keys are their places."""
    for key, (text, answer) in enumerate(examples):
        learner.teach(key, learner.encode(text), answer)
    converge(learner)
    return learner


def suggested(learner, text):
    """The (name, type) of each suggested span."""
    return [(span["text"], span["type"]) for span in learner.predict(learner.encode(text)).answer["spans"]]


def names(learner, text):
    return [name for name, _ in suggested(learner, text)]
