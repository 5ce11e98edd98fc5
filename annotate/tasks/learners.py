"""Opens a kind's learner on an encoder, new or as a project's stored version left it."""

import time
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, Protocol, cast
from weakref import WeakValueDictionary

from django.conf import settings
from threadpoolctl import threadpool_limits

from annotate.errors import Refused
from annotate.kinds import get_kind
from annotate.kinds.base import Answer
from annotate.kinds.supplies import Supplies
from annotate.models import ModelVersion, Project
from annotate.queries.gazetteer.search import Gazetteer
from annotate.queries.tuning import serving_model
from annotate.tasks.tuned_files import local_source
from inference.encoder import Encoder
from inference.store import EncoderUnavailableError
from learning.protocol import Learner

# Every answer wakes the model, and a failing download would otherwise keep the worker from other projects.
RETRY_SECONDS = 20

_encoders: WeakValueDictionary[str, Encoder] = WeakValueDictionary()  # Shared by the projects that use them.
_failures: dict[str, tuple[float, str]] = {}


class KindLearner(Protocol):
    """The module `learner` in a kind's folder."""

    def default_encoder(self, language: str) -> str: ...
    def make_learner(self, supplies: Supplies, codes: Sequence[str]) -> Learner[Any, Any]: ...
    def score(self, pairs: Sequence[tuple[Answer, Answer]]) -> float | None: ...


def kind_learner(kind_name: str) -> KindLearner:
    get_kind(kind_name)
    return cast(KindLearner, import_module(f"annotate.kinds.{kind_name}.learner"))


def encoder_of(project: Project) -> str:
    tuned = serving_model(project)
    return tuned.source if tuned else pretrained_encoder(project)


def pretrained_encoder(project: Project) -> str:
    """Not the serving one, which may have been fine-tuned on any decision."""
    return project.encoder or kind_learner(project.kind_name).default_encoder(project.language)


def open_learner(project: Project, source: str = "") -> Learner[Any, Any]:
    """A learner that has had no label. The project need not be saved. An encoder's first use downloads it."""
    # The products are small, so more threads would only spin on the web server's cores.
    threadpool_limits(1)
    encoder = partial(_open_encoder, source or encoder_of(project))
    supplies = Supplies(encoder, Gazetteer, project.labels, project.language, project.settings)
    return kind_learner(project.kind_name).make_learner(supplies, project.codes)


def stored_head(version: ModelVersion | None) -> bytes:
    """Empty if there is none."""
    if version is None or not version.file:
        return b""
    try:
        with version.file.open("rb") as file:
            return file.read()
    except FileNotFoundError:
        return b""


def _open_encoder(source: str) -> Encoder:
    retry_at, cause = _failures.get(source, (0.0, ""))
    if time.monotonic() < retry_at:
        raise Refused(cause)
    try:
        encoder = _encoders.get(source) or Encoder(local_source(source), settings.ENCODER_CACHE)
    except EncoderUnavailableError as error:
        _failures[source] = time.monotonic() + RETRY_SECONDS, str(error)
        raise Refused(str(error)) from None
    _encoders[source] = encoder
    return encoder
