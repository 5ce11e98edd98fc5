"""The model of a categories project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotate.kinds.base import Label
from annotate.kinds.supplies import Supplies
from learning.categories.classifier import CategoryLearner
from learning.categories.lessons import category_syllabus
from learning.categories.metrics import macro_f1
from learning.lessons import Syllabus

score = macro_f1


def default_encoder(language: str) -> str:
    return "intfloat/e5-small-v2" if language == "en" else "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


small_base = default_encoder


def syllabus(labels: Sequence[Label], settings: Mapping[str, Any]) -> Syllabus:
    codes = [label["code"] for label in labels]
    return category_syllabus(codes, multiple=settings["multiple"], cleaning=settings["cleaning"])


def make_learner(supplies: Supplies, codes: Sequence[str]) -> CategoryLearner:
    labels, settings = {label["code"]: label for label in supplies.labels}, supplies.settings
    return CategoryLearner(
        supplies.encoder(),
        {code: f"{labels[code]['name']}. {labels[code].get('description', '')}".strip() for code in codes},
        multiple=settings["multiple"],
        cleaning=settings["cleaning"],
        frame_share=settings["frame_share"],
    )
