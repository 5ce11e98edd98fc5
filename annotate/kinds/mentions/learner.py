"""The model of a mentions project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotate.kinds.base import Label
from annotate.kinds.supplies import Supplies
from learning.lessons import Syllabus
from learning.mentions.features import PostFeatures
from learning.mentions.lessons import mention_syllabus
from learning.mentions.tagger import MentionLearner
from learning.metrics import mean_post_f1
from learning.protocol import Learner

score = mean_post_f1


def default_encoder(language: str) -> str:
    return "dslim/distilbert-NER" if language == "en" else "distilbert/distilbert-base-multilingual-cased"


def small_base(language: str) -> str:
    return "sentence-transformers/all-MiniLM-L6-v2" if language == "en" else "FacebookAI/xlm-roberta-base"


def syllabus(labels: Sequence[Label], settings: Mapping[str, Any]) -> Syllabus:
    return mention_syllabus([label["code"] for label in labels])


def make_learner(supplies: Supplies, codes: Sequence[str]) -> Learner[str, PostFeatures]:
    return MentionLearner(supplies.encoder(), codes)
