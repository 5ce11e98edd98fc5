"""The links made so far, counted every way that the ranker looks at them."""

from collections import Counter, defaultdict
from typing import NamedTuple

from learning.links.place import Place

UNLINKABLE = ""  # Stands for a place's id.


class Link(NamedTuple):
    event: str
    name: str
    type: str
    place: Place | None


class Memory:
    def __init__(self) -> None:
        self.places: dict[str, Place] = {}
        self._counts: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)

    def count(self, link: Link, times: int) -> None:
        """Negative `times` take a link back."""
        target = link.place["id"] if link.place else UNLINKABLE
        if link.place:
            self.places.setdefault(target, link.place)
        event, name, kind = link.event, link.name, link.type
        for key in (
            (None, None, None),
            (event, None, None),
            (None, name, None),
            (event, name, None),
            (event, name, kind),
        ):
            counts = self._counts[key]
            counts[target] += times
            if counts[target] <= 0:
                del counts[target]

    def links(self, event: str | None = None, name: str | None = None, kind: str | None = None) -> Counter[str]:
        """How often each place was the answer: anywhere, in an event, for a name, for both, or for all three."""
        return self._counts.get((event, name, kind)) or Counter()
