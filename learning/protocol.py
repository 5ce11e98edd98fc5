"""What the active loop asks of a kind's model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Answer = dict[str, Any]
Floats = NDArray[np.float32]
Integers = NDArray[np.integer]
Arrays = Mapping[str, NDArray[Any]]


class Excerpt(NamedTuple):
    """An item that is one part of a post, such as a mention."""

    post: str
    event: str
    subject: Mapping[str, Any]
    fingerprint: int  # Equal for the items that one answer can settle.
    siblings: Sequence[Mapping[str, Any]] = ()  # The subjects of all the post's items.


class Posting(NamedTuple):
    """A whole post, with what a model saw in its pictures and clips."""

    post: str
    captions: Sequence[str] = ()
    clips: Sequence[Sequence[str]] = ()  # For each, the captions of its keyframes.

    @property
    def with_captions(self) -> str:
        return " ".join(chain([self.post], self.captions, *self.clips))


@runtime_checkable
class Illustrated(Protocol):
    @property
    def with_captions(self) -> str:
        """What the queue goes by, since the same words over another picture are worth a label of their own."""


class Worded(Protocol):
    @property
    def post(self) -> str:
        """The text by which near-duplicates are told."""


Question = str | Worded  # An item as a learner is given it: a post's text, or more.


@dataclass(frozen=True)
class Prediction:
    answer: Answer
    confidence: float  # The model's own estimate, uncalibrated, that the whole answer is right.
    options: Sequence[Mapping[str, Any]] | None = None  # What else it could be, the likeliest first.


@dataclass(frozen=True)
class Choices:
    """The choices that a model makes to answer some items: one for a class, many for the words of a post."""

    probabilities: Floats  # A row for each choice, a column for each option.
    items: Integers  # The position of the item that each choice belongs to.
    weights: Floats  # How much each choice matters to its item.
    groups: Integers | None = None  # A number for each item, where one answer settles all that share it.
    votes: Integers | None = None  # Of a committee: for each choice, the option that each member would take.


class Restored(Enum):
    """How much of a stored head a learner could use."""

    NOTHING = auto()  # It is damaged, or was made on another encoder.
    PART = auto()  # The label set has changed since.
    ALL = auto()


class Features(Protocol):
    @property
    def nbytes(self) -> int: ...


F = TypeVar("F", bound=Features)
Q = TypeVar("Q", bound=Question, contravariant=True)


class Learner(Protocol[Q, F]):
    """A way to encode items, which labels do not change, and a small head."""

    def encode(self, question: Q, /) -> F:
        """The slow step. Its result does not depend on any label, so it can be kept."""

    def teach(self, key: int, features: F, answer: Answer) -> None:
        """Adds an example for the next fit, in place of any with the same key."""

    def forget(self, key: int) -> None:
        """Removes an example, if there is one with this key."""

    def fit(self, *, complete: bool) -> bool:
        """Takes a bounded number of steps from the current head, and says whether it has converged.

        Unless the examples are `complete`, what a restored head knew is kept as well.
        """

    def predict(self, features: F) -> Prediction: ...

    def choices(self, features: Sequence[F]) -> Choices:
        """What uncertainty is measured on. It is asked for thousands of items after each fit."""

    def state(self) -> Arrays:
        """The head, as plain arrays."""

    def restore(self, state: Arrays) -> Restored:
        """Takes what still applies of a stored head."""
