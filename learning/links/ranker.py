"""Ranks a mention's candidate places, and learns from each answer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import sqrt

import numpy as np
from scipy.special import softmax

from learning.links.area import Anchor, Area, Numbers
from learning.links.choice import Case, fit_weights
from learning.links.features import EXACT, PRIOR, describe
from learning.links.matches import Match, Places, distinct
from learning.links.memory import UNLINKABLE, Link, Memory
from learning.links.mention import Candidate, Mention, Suggestion
from learning.links.place import Place, Point, Whereabouts, distance_km, right_place, same_place
from learning.links.searches import Searches
from learning.protocol import Arrays

MOST_CANDIDATES = 9
_PRIOR = np.array(list(PRIOR.values()))
_NOWHERE = Area()
# Below these confidences the ranker abstains. One key accepts a suggestion for every mention of the name, and a
# name that is only like the mention's is usually some other place.
_LEAST_CONFIDENCE, _LEAST_IF_INEXACT = 0.1, 0.6
_CASES_KEPT = 6000
_RIVALS_KEPT = 12  # The rest have no odds to speak of, and would only slow each fit.
_NAMES_PER_AREA = 150
_OTHERS_READ = 8
_GROWTH = 1.15  # An event's area is inferred again when what is known of it has changed by this factor.
_BROUGHT = ("imported", "pin")  # Sources whose places join the gazetteer with a link to them.


@dataclass
class _Event:
    mentioned: Counter[str] = field(default_factory=Counter)  # By name.
    examples: dict[str, Mention] = field(default_factory=dict)  # One for each name.
    area: Area = _NOWHERE
    centres: tuple[Point, ...] = ()
    changes: int = 0
    stale_at: float = 0


class Ranker:
    """One project's. Call `observe` for mentions as they arrive, `teach` and `fit` for answers, and `suggest`."""

    def __init__(self, places: Places) -> None:
        self._weights: Numbers = _PRIOR
        self._memory = Memory()
        self._events: dict[str, _Event] = defaultdict(_Event)
        self._links: dict[Hashable, Link] = {}
        self._cases: dict[Hashable, Case] = {}
        self._searches = Searches(places)

    def use(self, places: Places, added: Collection[str] | None = None) -> None:
        """Call it when places are added or removed. If a few were only added, give their names, which saves work."""
        if added is not None:
            self._searches.extend(places, added)
            return
        self._searches = Searches(places)
        for event in self._events.values():
            event.stale_at = 0

    def observe(self, mentions: Iterable[Mention]) -> None:
        """Mentions, linked or not, show where their event is. Give each once."""
        for mention in mentions:
            event, name = self._events[mention.event], self._searches.name_key(mention.text)
            event.mentioned[name] += 1
            event.examples.setdefault(name, Mention(mention.event, mention.text, mention.type))
            event.stale_at -= 1

    def whereabouts(self, event: str) -> Whereabouts:
        """A box, and up to three points, where the event seems to be."""
        located = self._located(event)
        return Whereabouts(located.area.box(), list(located.centres))

    def teach(self, key: Hashable, mention: Mention, place: Place | None, *, learn: bool = True) -> None:
        """Takes an answer, None for unlinkable, in place of any with the same key.

        The answer is described by the other links that are known so far, so it never explains itself.
        `learn=False` only counts the link and needs no search: it is for answers that are no examples.
        """
        self.forget(key)
        link = Link(mention.event, self._searches.name_key(mention.text), mention.type, place)
        if learn:
            matches, rows = self._describe(mention, unaided=True)
            right = np.array(_right_rows(matches, link))
            kept = right.copy()
            kept[[*np.argsort(-rows @ _PRIOR, kind="stable")[:_RIVALS_KEPT], -1]] = True
            self._cases[key] = Case(rows[kept], right[kept])
            if len(self._cases) > _CASES_KEPT:
                del self._cases[next(iter(self._cases))]
        self._links[key] = link
        self._count(link, 1)

    def forget(self, key: Hashable) -> None:
        self._cases.pop(key, None)
        if link := self._links.pop(key, None):
            self._count(link, -1)

    def fit(self) -> None:
        self._weights = fit_weights(list(self._cases.values()), _PRIOR)

    def suggest(self, mention: Mention) -> Suggestion:
        matches, rows = self._describe(mention)
        probabilities = softmax(rows @ self._weights)
        ranked = sorted(
            map(Candidate, (m.place for m in matches), probabilities.tolist()), key=lambda c: -c.probability
        )
        if not ranked:
            return Suggestion([], 0, abstains=True)
        confidence = confidence_in(ranked, mention)
        answers = self._memory.links(mention.event, self._searches.name_key(mention.text))
        refused = UNLINKABLE in answers and probabilities[-1] > confidence
        exact = matches[int(probabilities[:-1].argmax())].likeness >= EXACT
        doubted = confidence < (_LEAST_CONFIDENCE if exact else _LEAST_IF_INEXACT)
        return Suggestion(ranked[:MOST_CANDIDATES], confidence, abstains=bool(refused or doubted))

    def state(self) -> Arrays:
        """The weights, as plain arrays. The links are in the database already."""
        return {"features": np.array(list(PRIOR)), "weights": self._weights}

    def restore(self, state: Arrays) -> bool:
        """Says whether the state was one of this ranker's."""
        if list(state.get("features", ())) != list(PRIOR) or np.shape(state.get("weights", ())) != _PRIOR.shape:
            return False
        self._weights = state["weights"]
        return True

    def _count(self, link: Link, times: int) -> None:
        self._memory.count(link, times)
        event = self._events[link.event]
        event.examples.setdefault(link.name, Mention(link.event, link.name, link.type))
        event.changes += 1

    def _describe(self, mention: Mention, unaided: bool = False) -> tuple[list[Match], Numbers]:
        event = self._located(mention.event)
        others = islice((other for other in mention.others if other.text != mention.text), _OTHERS_READ)
        post = Area([anchor for other in others for anchor in self._guess(other, event.area, event.centres, 1)])
        return self._rows(mention, event.area, event.centres, post, unaided)

    def _rows(
        self, mention: Mention, area: Area, near: tuple[Point, ...], post: Area = _NOWHERE, unaided: bool = False
    ) -> tuple[list[Match], Numbers]:
        name, known = self._searches.name_key(mention.text), self._memory.links()
        earlier = self._memory.links(name=name)
        found = self._searches.matches(mention.text, near)
        if unaided:
            # Such a link brings its place and its spelling, which were not there to be found when it was made.
            found = [
                match if match.place["id"] in earlier else match._replace(likeness=match.untaught)
                for match in found
                if match.untaught and (match.place["source"] not in _BROUGHT or match.place["id"] in known)
            ]
        here = self._memory.links(mention.event, name)
        # Of two entries for one place, the one that the team already links to is kept.
        linked = [one for one, _ in (here.most_common() + earlier.most_common(MOST_CANDIDATES)) if one != UNLINKABLE]
        remembered = [Match(self._memory.places[one], 0.94, 0.94) for one in dict.fromkeys(linked)]
        matches = distinct([*remembered, *sorted(found, key=lambda match: match.place["id"] not in known)])
        return matches, describe(Link(mention.event, name, mention.type, None), matches, self._memory, area, post)

    def _guess(self, mention: Mention, area: Area, near: tuple[Point, ...], weight: float) -> list[Anchor]:
        """The weight, shared among the places that the name was linked to, or else that it may be."""
        name = self._searches.name_key(mention.text)
        if links := self._memory.links(mention.event, name):
            shares = [(self._memory.places[one], n / links.total()) for one, n in links.items() if one != UNLINKABLE]
        else:
            matches, rows = self._rows(mention, area, near)
            shares = list(zip((match.place for match in matches), softmax(rows @ _PRIOR).tolist(), strict=False))
        return [Anchor(name, place, weight * share) for place, share in shares if share > 0.03]

    def _located(self, event_name: str) -> _Event:
        """Names are resolved with no area, then again in the area that those guesses make."""
        event = self._events[event_name]
        if event.changes < event.stale_at:
            return event
        counts = Counter({name: self._memory.links(event_name, name).total() for name in event.examples})
        counts |= event.mentioned
        area = _NOWHERE
        for _ in range(3):
            # The square root keeps one name that is in every post from drowning the rest.
            weighted = ((event.examples[name], sqrt(count)) for name, count in counts.most_common(_NAMES_PER_AREA))
            area = Area([anchor for one, weight in weighted for anchor in self._guess(one, area, (), weight)])
        event.area = area
        # Searches are remembered by their centres, so those move only when the event plainly has.
        centres = tuple(area.centres())
        if not (event.centres and centres and distance_km(event.centres[0], centres[0]) < 100):
            event.centres = centres
        event.stale_at = event.changes + (_GROWTH - 1) * counts.total() + 1
        return event


def confidence_in(ranked: Sequence[Candidate], mention: Mention) -> float:
    """The first is also right where the truth is, say, the district around it."""
    first = ranked[0].place
    return min(1, sum(one.probability for one in ranked if right_place(first, one.place, mention.type)))


def _right_rows(matches: Sequence[Match], link: Link) -> list[bool]:
    """The place itself if it is there; otherwise any that would count as right; otherwise none."""
    if gold := link.place:
        same = [same_place(match.place, gold) for match in matches]
        right = same if any(same) else [right_place(match.place, gold, link.type) for match in matches]
        return [*right, not any(right)]
    return [False] * len(matches) + [True]
