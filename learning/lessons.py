"""What a transformer is fine-tuned on, as plain data that can be stored and handed to another process."""

from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from random import Random
from typing import Any, NamedTuple

from learning.protocol import Answer

OUTSIDE, FIRST, LATER = EDGES = ("O", "B", "I")
HINT_BITS = 32


class Objective(StrEnum):
    SPANS = auto()  # A tag for each word.
    ONE_OF = auto()  # The text's values are shares of one class.
    EACH = auto()  # Each of the text's values stands alone, from 0 to 1.


class Lesson(NamedTuple):
    words: Sequence[str]  # A text that is judged as a whole is one word.
    hints: Sequence[int] = ()  # For each word, a bit for each thing that is known of it beforehand.
    tags: Sequence[str] = ()  # For each word, such as `B-CITY`. A bare `B` or `I` leaves the type open.
    values: Sequence[float] = ()  # For the whole text, one for each of the model's tags.


class Syllabus(NamedTuple):
    """What a kind fine-tunes."""

    objective: Objective
    tags: Sequence[str]
    lesson: Callable[[Any, Answer], Lesson | None]  # From a question and its answer, if they teach anything.
    # A made-up lesson of the same pattern, which early passes sometimes show in the real one's place.
    variant: Callable[[Any, Answer, Random], Lesson | None] = lambda question, answer, dice: None
    layers: int | None = None  # Of the kind's small base, only so many of the lowest are kept.


def span_tags(codes: Sequence[str]) -> list[str]:
    return [OUTSIDE, *(f"{edge}-{code}" for code in codes for edge in (FIRST, LATER))]
