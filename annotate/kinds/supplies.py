"""What a kind's learner can ask for of the layers above it. Only workers and commands load this."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from annotate.kinds.base import Label
from inference.encoder import Encoder
from learning.links.matches import Places


class Supplies(NamedTuple):
    """The first two are slow the first time, so a learner opens only what it uses."""

    encoder: Callable[[], Encoder]
    places: Callable[[], Places]  # The built-in ones.
    labels: Sequence[Label] = ()
    language: str = "en"
    settings: Mapping[str, Any] = {}
