"""What a kind's learner can ask for of the layers above it. Only workers and commands load this."""

from collections.abc import Callable
from typing import NamedTuple

from inference.encoder import Encoder
from learning.links.matches import Places


class Supplies(NamedTuple):
    """Each is slow the first time, so a learner opens only what it uses."""

    encoder: Callable[[], Encoder]
    places: Callable[[], Places]  # The built-in ones.
