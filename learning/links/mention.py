"""What the ranker is asked about, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from learning.links.place import Place


@dataclass(frozen=True)
class Mention:
    event: str
    text: str
    type: str = ""  # An IDRISI code, if it has one.
    post: str = ""  # Only the reranker reads it.
    others: tuple["Mention", ...] = ()  # The post's other mentions.


class Candidate(NamedTuple):
    place: Place
    probability: float


class Suggestion(NamedTuple):
    candidates: list[Candidate]  # The likeliest first.
    confidence: float  # That the first is the right place.
    abstains: bool  # The first is not worth offering as the answer.

    @property
    def place(self) -> Place | None:
        return None if self.abstains else self.candidates[0].place
