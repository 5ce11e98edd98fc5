"""Replays a labelled file through the code that serves annotators, with no project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotate.errors import Refused
from annotate.formats.reading import read_posts
from annotate.formats.source import Options
from annotate.kinds import get_kind
from annotate.kinds.base import Preset
from annotate.models import MediaSettings, Project
from annotate.queries.asking import Origin, asker
from annotate.queries.captions import recipes_of
from annotate.tasks.file_media import FileMedia
from annotate.tasks.learners import open_learner
from annotate.tasks.simulate_authors import with_onset
from learning.protocol import Answer, Learner, Question
from learning.simulation import Example


def default_learner(kind_name: str, language: str, encoder: str = "", start: Preset | None = None) -> Learner[Any, Any]:
    """What a new project of the kind starts with."""
    start = start or get_kind(kind_name).first_preset
    project = Project(kind_name=kind_name, language=language, labels=start.labels, options=dict(start.options))
    return open_learner(project, encoder)


def read_examples(
    path: Path,
    kind_name: str,
    on_fault: Callable[[str], object] | None = None,
    start: Preset | None = None,
    options: Options | None = None,
    media: Sequence[Path] = (),
) -> list[Example]:
    """The file's labelled items, as one event. Those with no label, or a faulty one, are reported and left out."""
    kind = get_kind(kind_name)
    start = start or kind.first_preset
    options = replace(options or Options(), settings=start.options)
    read = list(read_posts(path, kind_name, start.labels, on_fault, options=options))
    recipes = recipes_of(MediaSettings()) if kind.reads_captions else []
    posts = FileMedia(path, media, recipes, on_fault or (lambda cause: None)).captioned(lambda: read)
    items: list[tuple[Question, Answer | None]] = []
    for post, questions in asker(kind).of_records(posts, Origin(path)):
        answers = [part.answer for part in post.parts] if kind.fed_by else [post.answer]
        items += zip(questions, answers, strict=True)
    examples = [Example(question, answer) for question, answer in items if answer is not None]
    if not examples:
        raise Refused(f"{path}: No post in it has {kind_name} labels.")
    if on_fault and len(examples) < len(items):
        on_fault(f"{path}: {len(items) - len(examples):,} of {len(items):,} {kind.noun}s have no usable labels.")
    return with_onset(examples, str(path), on_fault) if kind.by_author else examples
