"""What search asks of a store of places. Every question has a bounded answer, however many places there are."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from learning.links.place import Place, Point

PAST_LAST_LETTER = "\U0010ffff"


class Hit(NamedTuple):
    """A name of a place, with enough of the place to choose which are worth fetching."""

    key: str
    form: int
    number: int  # The place's, in its store.
    type: str
    prominence: float
    lat: float
    lon: float


class Index(Protocol):
    def named(self, keys: Collection[str], near: Sequence[Point]) -> list[Hit]: ...

    def starting(self, prefix: str, near: Sequence[Point]) -> list[Hit]: ...

    def sounding(self, sound: str, near: Sequence[Point]) -> list[Hit]: ...

    def places(self, numbers: Collection[int]) -> dict[int, Place]: ...
