"""Searches a project's places and the built-in ones together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.conf import settings

from annotate.models import Project
from annotate.queries.gazetteer import builtin
from annotate.queries.gazetteer.added import Added
from annotate.queries.gazetteer.index import Hit, Index
from annotate.queries.gazetteer.likeness import likeness, likeness_by_name
from annotate.queries.gazetteer.readings import Reading, is_han, name_key, readings, slips
from annotate.queries.gazetteer.spelling import Form, bare, sound_of, split_words
from learning.links.matches import Match, distinct
from learning.links.place import Box, Place, Point, centre_of, distance_km, in_box

_WEAKEST = 0.4
_SURE = 0.75
_CORRECTED_READINGS = 3
_OWN = 0.1  # A project's own places were added because its posts are about them.
_MOST_POINTS = 5
_QUALIFIED = 0.97  # "Paris" in "Paris, Texas", for the one in Texas.


@dataclass
class _Found:
    hit: Hit
    likeness: float = 0
    untaught: float = 0
    qualified: tuple[tuple[str, float], ...] = ()  # Its likeness if the rest of the text says where it is.


class Gazetteer:
    """A project's view of the world. It is cheap to make, and the caller checks who may see the project.

    The first one on a host builds the built-in index. With `wait=False`, for a web process, that goes on in the
    background, and until then `complete` is false and only the project's own places are found.
    """

    name_key = staticmethod(name_key)

    def __init__(self, project: Project | None = None, *, wait: bool = True) -> None:
        (builtin.prepare if wait else builtin.prepare_in_background)(settings.GAZETTEER_CACHE)
        path = builtin.index_path(settings.GAZETTEER_CACHE)
        self.complete = path.exists()
        self._indexes: list[Index] = [Added(project)] if project and project.place_sources.exists() else []
        if self.complete:
            self._indexes.append(builtin.BuiltIn(path))

    def search(self, text: str, near: Sequence[Point] = (), area: Box | None = None, limit: int = 9) -> list[Match]:
        """For text that is being typed. Each real place comes once, and those near the points or in the area rise."""
        near = [*near, centre_of(area)] if area else near
        return distinct(self._find(text, near, area, 2 * limit, typing=True))[:limit]

    def matches(self, text: str, near: Sequence[Point] = (), limit: int = 30) -> list[Match]:
        """For a whole mention. One real place may come from several sources."""
        return self._find(text, near, None, limit, typing=False)

    def _find(self, text: str, near: Sequence[Point], area: Box | None, limit: int, typing: bool) -> list[Match]:
        near = near[-_MOST_POINTS:]
        ways = readings(text)

        def merit(likeness: float, hit: Hit) -> float:
            point = hit.lat, hit.lon
            away = 0 if area and in_box(area, point) else min((distance_km(point, to) for to in near), default=1e9)
            return likeness + 0.4 * likeness * hit.prominence + 0.22 / (1 + away / 250) + 0.03 / (1 + away / 10)

        ranked = []
        for index in self._indexes:
            found = sorted(
                _look_up(index, ways, near, typing),
                key=lambda one: (-merit(one.likeness, one.hit), one.hit.number),
            )
            # The one that the rest of the text points to may be the least prominent of its name.
            shortlist = found[:limit] + [one for one in found[limit:] if one.qualified]
            places = index.places([one.hit.number for one in shortlist])
            for one in shortlist:
                if place := places.get(one.hit.number):  # Unless its source has just been removed.
                    floor = max((score for rest, score in one.qualified if _is_in(place, rest)), default=0)
                    if one.likeness < _SURE:
                        floor = max(floor, likeness_by_name(ways[0], place["name"]))
                    match = Match(place, max(one.likeness, floor), max(one.untaught, floor))
                    ranked.append((merit(match.likeness, one.hit) + _OWN * isinstance(index, Added), match))
        return [match for _, match in sorted(ranked, key=lambda pair: -pair[0])[:limit]]


def _look_up(index: Index, ways: Sequence[Reading], near: Sequence[Point], typing: bool) -> list[_Found]:
    found: dict[int, _Found] = {}

    def weigh(reading: Reading, hit: Hit) -> None:
        score = likeness(reading, hit, typing=typing)
        if score >= _WEAKEST:
            one = found.setdefault(hit.number, _Found(hit))
            one.likeness = max(one.likeness, score)
            if hit.form != Form.SPELLING:
                one.untaught = max(one.untaught, score)
            if reading.rest and hit.form < Form.CODE:
                one.qualified += ((reading.rest, _QUALIFIED * score / reading.weight),)

    by_key = {reading.key: reading for reading in ways}
    for hit in index.named(by_key, near):
        weigh(by_key[hit.key], hit)
    whole = [reading for reading in ways if reading.whole][:_CORRECTED_READINGS]
    for reading in whole:
        for hit in _resembling(index, reading.key, near, typing):
            weigh(reading, hit)
    if all(one.likeness < _SURE for one in found.values()):
        # Several slips, or a slip in a name that is not yet whole: its beginning may still be right.
        for reading in (reading for reading in whole if len(reading.key) > 5):
            for length in {len(reading.key) // 2, max(3, len(reading.key) // 4)}:
                for hit in index.starting(reading.key[:length], near):
                    weigh(reading, hit)
    return list(found.values())


def _resembling(index: Index, key: str, near: Sequence[Point], typing: bool) -> Iterator[Hit]:
    if len(key) >= 3 - typing - is_han(key):
        yield from index.starting(key, near)
    if mistyped := slips(key):
        yield from index.named(mistyped, near)
    if len(key) > 3 and len(sound := sound_of(key)) > 1:
        yield from index.sounding(sound, near)


def _is_in(place: Place, rest: str) -> bool:
    levels = [split_words(level) for level in place["address"].split(", ")[1:]]
    around = {"".join(words) for level in levels for words in (level, bare(level)[0])}
    around |= {place["region"].partition("-")[2].lower(), place["country_code"]}
    around -= {""}
    return any(rest.removeprefix(inner) in around for inner in around | {""})
