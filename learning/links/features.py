"""Describes each candidate, and the choice of none, as numbers; and gives each number its weight before any label.

Those weights are judgements in log-odds, not fitted. Labels move them.
"""

from collections import Counter
from collections.abc import Sequence
from math import log1p

import numpy as np
from numpy.typing import ArrayLike

from learning.links.area import Area, Numbers
from learning.links.matches import Match
from learning.links.memory import UNLINKABLE, Link, Memory
from learning.links.place import FINE_TYPES, RUNGS

PRIOR = {
    # The candidate and the mention.
    "likeness": 12.0,
    "exact": 1.0,
    "prominence": 7.0,
    "same_type": 0.5,
    "same_rung": 1.0,
    "rungs_apart": -0.4,
    "coarse_for_fine": -1.5,
    "town_for_area": 0.5,
    # Earlier links.
    "linked_here": 4.0,
    "share_here": 3.0,
    "count_here": 1.0,
    "share_as_this_type": 1.5,
    "share_elsewhere": 1.5,
    "linked_by_any_name": 1.0,
    "known_to_project": 0.3,
    # The event's area.
    "event_country": 2.0,
    "event_region": 1.0,
    "event_near": 1.0,
    "event_around": 1.5,
    "obscure_and_far": -3.0,
    # The post's other places.
    "post_country": 1.0,
    "post_region": 1.5,
    "post_near": 1.0,
    "post_around": 1.0,
    # The choice of none: the place is unlinkable, or is not in the gazetteer.
    "none": -0.5,
    "none_fine": 1.0,
    "none_but_linked": -1.0,
}
_USUAL_LIKENESS, _USUAL_PROMINENCE = 0.9, 0.4  # Where a candidate scores 0.
EXACT = 0.87  # A likeness from here up is the same name.
_SMALL_SHARE = 0.03  # Above it, the share of an event's weight counts by its logarithm.
_COLUMNS = {name: column for column, name in enumerate(PRIOR)}


def describe(link: Link, matches: Sequence[Match], memory: Memory, event: Area, post: Area) -> Numbers:
    """A row for each match, and a last one for none. The link's own place is not looked at."""
    rows = np.zeros((len(matches) + 1, len(PRIOR)))

    def put(name: str, values: ArrayLike, at: slice | int = slice(-1)) -> None:
        rows[at, _COLUMNS[name]] = values

    places = [match.place for match in matches]
    likeness = np.array([match.likeness for match in matches])
    prominence = np.array([place["prominence"] for place in places])
    put("likeness", likeness - _USUAL_LIKENESS)
    put("exact", likeness >= EXACT)
    put("prominence", prominence - _USUAL_PROMINENCE)
    if link.type in RUNGS and link.type != "OTHR":
        rungs, wanted = np.array([RUNGS[place["type"]] for place in places]), RUNGS[link.type]
        put("same_type", [place["type"] == link.type for place in places])
        put("same_rung", rungs == wanted)
        put("rungs_apart", np.minimum(np.abs(rungs - wanted), 3))
        put("coarse_for_fine", (rungs < RUNGS["NBHD"]) & (wanted > RUNGS["NBHD"]))
        put("town_for_area", (rungs == RUNGS["CITY"]) & (wanted in (RUNGS["STAT"], RUNGS["CNTY"], RUNGS["NBHD"])))

    ids = [*(place["id"] for place in places), UNLINKABLE]
    here, everything = memory.links(link.event, link.name), slice(None)
    put("linked_here", [one in here for one in ids], everything)
    put("share_here", _shares(here, ids), everything)
    put("count_here", [log1p(here[one]) for one in ids], everything)
    put("share_as_this_type", _shares(memory.links(link.event, link.name, link.type), ids), everything)
    put("share_elsewhere", _shares(memory.links(name=link.name) - here, ids), everything)
    in_event, anywhere = memory.links(link.event), memory.links()
    put("linked_by_any_name", [min(1, log1p(in_event[one]) / 2) for one in ids[:-1]])
    put("known_to_project", [one in anywhere for one in ids[:-1]])

    shares = event.support(places, link.name, doubt=1)
    support = np.log1p(shares / _SMALL_SHARE) / log1p(1 / _SMALL_SHARE)
    in_post = post.support(places, link.name, doubt=0.3)
    for column, scale in enumerate(("country", "region", "near", "around")):
        put(f"event_{scale}", support[:, column])
        put(f"post_{scale}", np.sqrt(in_post[:, column]))
    # Posts name a far capital, but seldom a far village.
    settled = event.settledness(link.name)
    put("obscure_and_far", settled * (1 - support[:, 1:].max(axis=1)) * np.clip((0.65 - prominence) / 0.3, 0, 1))

    put("none", 1, -1)
    put("none_fine", link.type in FINE_TYPES, -1)
    put("none_but_linked", any(here), -1)
    return rows


def _shares(counts: Counter[str], ids: Sequence[str]) -> list[float]:
    total = counts.total() + 0.5
    return [counts[one] / total for one in ids]
