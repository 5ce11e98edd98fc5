"""Replays a labelled file through the code that serves annotators, with no project and no database."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotate.errors import Refused
from annotate.formats.labels import has_parts
from annotate.formats.reading import read_posts
from annotate.kinds import get_kind
from annotate.kinds.base import Label
from annotate.tasks.excerpts import excerpts_of
from annotate.tasks.learners import kind_learner, open_learner
from learning.protocol import Answer, Learner, Question
from learning.simulation import Example


def default_labels(kind_name: str) -> list[Label]:
    return next(iter(get_kind(kind_name).presets.values())).labels


def default_learner(kind_name: str, language: str, encoder: str = "") -> Learner[Any, Any]:
    """What a new project of the kind starts with."""
    source = encoder or kind_learner(kind_name).default_encoder(language)
    return open_learner(kind_name, source, [label["code"] for label in default_labels(kind_name)])


def read_examples(path: Path, kind_name: str, on_fault: Callable[[str], object] | None = None) -> list[Example]:
    """The file's labelled items, as one event. Those with no label, or a faulty one, are reported and left out."""
    posts = list(read_posts(path, kind_name, default_labels(kind_name), on_fault))
    items: list[tuple[Question, Answer | None]] = [(post.text, post.answer) for post in posts]
    if has_parts(kind_name):
        items = [
            (excerpt, part.answer)
            for post in posts
            for excerpt, part in zip(excerpts_of(post, ""), post.parts, strict=True)
        ]
    examples = [Example(question, answer) for question, answer in items if answer is not None]
    if not examples:
        raise Refused(f"{path}: No post in it has {kind_name} labels.")
    if on_fault and len(examples) < len(items):
        noun = get_kind(kind_name).noun
        on_fault(f"{path}: {len(items) - len(examples):,} of {len(items):,} {noun}s have no usable labels.")
    return examples
