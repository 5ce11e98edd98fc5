"""Remembers a gazetteer's answers, since a search takes ten times as long as ranking what it finds."""

from collections import OrderedDict
from collections.abc import Collection
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from learning.links.matches import Match, Places
from learning.links.place import Point

_KEPT = 4000
_ALIKE = 70  # Percent.
_SHORTEST_PART = 4


class Searches:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._found: OrderedDict[tuple[str, tuple[Point, ...]], list[Match]] = OrderedDict()
        self.name_key = lru_cache(maxsize=100_000)(places.name_key)

    def matches(self, text: str, near: tuple[Point, ...]) -> list[Match]:
        if (key := (text, near)) not in self._found:
            self._found[key] = self._places.matches(text, near)
            if len(self._found) > _KEPT:
                self._found.popitem(last=False)
        self._found.move_to_end(key)
        return self._found[key]

    def extend(self, places: Places, added: Collection[str]) -> None:
        """Goes on with a gazetteer that has only gained places of these names, and forgets what they could change."""
        self._places = places
        names = [self.name_key(name) for name in added]
        for key in list(self._found):
            asked = self.name_key(key[0])
            if any(ratio(name, asked) >= _ALIKE or _either_holds(name, asked) for name in names):
                del self._found[key]


def _either_holds(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_PART and shorter in longer
