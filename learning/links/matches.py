"""What a search gives, and what the ranker asks of a gazetteer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from learning.links.place import Place, Point, same_object, same_place

_NAMESAKE = 0.8  # Two places that both match a text this well go by the same name.


class Match(NamedTuple):
    place: Place
    likeness: float  # Of the text to the best of the place's names; 1 for its main name.
    untaught: float  # The same without the spellings that came with imported links, which would give answers away.


class Places(Protocol):
    def matches(self, text: str, near: Sequence[Point] = (), limit: int = ...) -> list[Match]:
        """Places that a whole mention may name, best first. One real place may come from several sources."""

    def name_key(self, text: str) -> str:
        """Equal for mentions that are the same name."""


def distinct(matches: Iterable[Match]) -> list[Match]:
    """Each real place once, as the first entry for it, with the best likeness of any."""
    kept: list[Match] = []
    for match in matches:
        for at, first in enumerate(kept):
            if _twins(first, match):
                kept[at] = Match(first.place, max(first.likeness, match.likeness), max(first.untaught, match.untaught))
                break
        else:
            kept.append(match)
    return kept


def _twins(one: Match, other: Match) -> bool:
    if one.place["source"] == other.place["source"] and one.place["source"] in ("geonames", "own"):
        return same_object(one.place, other.place)  # Such a source lists a place once, so these are neighbours.
    apart = one.place["source"] != other.place["source"]
    return same_place(one.place, other.place, namesakes=apart and min(one.likeness, other.likeness) >= _NAMESAKE)
