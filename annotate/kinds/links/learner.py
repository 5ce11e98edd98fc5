"""The model of a links project: a `tasks.learners.KindLearner`. Only workers and commands load this."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from heapq import nsmallest
from pathlib import Path
from typing import Any, cast

import numpy as np

from annotate.kinds.base import Answer
from annotate.kinds.links.answers import make_answer
from annotate.kinds.mentions.spans import Span
from annotate.kinds.supplies import Supplies
from learning.links.evaluation import Scores
from learning.links.evaluation import score as score_link
from learning.links.matches import Places
from learning.links.mention import Mention, Suggestion
from learning.links.place import Place, Whereabouts
from learning.links.ranker import MOST_CANDIDATES, Ranker
from learning.protocol import Arrays, Choices, Excerpt, Floats, Learner, Prediction, Restored

_REJUDGED = 40  # Candidates whose uncertainty is worked out again for one ranking, the longest-standing first.
_SETTLED = 1e-3  # The weight of an item whose name has just been answered.
_NEVER = -1


@dataclass(slots=True)
class Asked:
    """A mention, and how unsure the ranker last was of it. Searching again for every ranking would take seconds."""

    excerpt: Excerpt
    mention: Mention
    judged_at: int = _NEVER
    chances: Floats = field(default_factory=lambda: np.zeros(MOST_CANDIDATES, np.float32))

    @property
    def nbytes(self) -> int:
        return 1000 + len(self.excerpt.post)


class LinkLearner:
    """The ranker as a `Learner` that is `Briefed`. It has no encoder, so it needs no download."""

    def __init__(self, places: Places) -> None:
        self._ranker = Ranker(places)
        self._restored = False
        self._links: dict[int, tuple[Mention, Place | None]] = {}
        self._places: dict[str, Place] = {}  # One copy of each, since a few places are most of the links.
        self._rerank: Callable[[Mention, Suggestion], Suggestion] | None = None
        self._waiting: Counter[int] = Counter()
        self._types: dict[int, Counter[str]] = {}  # By fingerprint.
        self._asked_about: set[str] = set()
        self._areas: dict[str, Whereabouts] = {}
        self._epoch = 0
        self._suggest = lru_cache(maxsize=5000)(lambda mention, epoch: self._ranker.suggest(mention))

    def use(self, places: Places, added: Collection[str] | None = None) -> None:
        self._ranker.use(places, added)
        self._epoch += 1

    def rerank_with(self, folder: Path | None) -> None:
        self._rerank = None
        if folder:
            from inference.reranker import Reranker  # It loads torch, which takes seconds.

            self._rerank = Reranker(str(folder)).rerank

    def observe(self, excerpts: Iterable[Excerpt]) -> None:
        mentions = []
        for excerpt in excerpts:
            mentions.append(_alone(excerpt.event, excerpt.subject))
            self._waiting[excerpt.fingerprint] += 1
            self._types.setdefault(excerpt.fingerprint, Counter())[excerpt.subject["type"]] += 1
        self._ranker.observe(mentions)
        self._epoch += bool(mentions)

    def recall(self, key: int, excerpt: Excerpt, answer: Answer) -> None:
        link = _alone(excerpt.event, answer["mention"]), self._shared(answer["place"])
        if self._links.get(key) != link:
            self._links[key] = link
            self._ranker.teach(key, *link, learn=False)
            self._epoch += 1

    def retract(self, key: int) -> None:
        if self._links.pop(key, None):
            self._ranker.forget(key)
            self._epoch += 1

    def expect(self, waiting: Mapping[int, int]) -> None:
        self._waiting = Counter(waiting)

    def moved_areas(self) -> dict[str, Whereabouts]:
        # Finding an event's area takes hundreds of searches, so only those that have been needed are given.
        areas = {event: self._ranker.whereabouts(event) for event in self._asked_about}
        moved = {event: area for event, area in areas.items() if self._areas.get(event) != area}
        self._areas |= moved
        self._asked_about.clear()
        return moved

    def encode(self, excerpt: Excerpt) -> Asked:
        return Asked(excerpt, mention_of(excerpt))

    def teach(self, key: int, features: Asked, answer: Answer) -> None:
        excerpt = features.excerpt
        self.recall(key, excerpt, answer)
        link, place = self._links[key]
        self._ranker.teach(key, replace(link, others=features.mention.others), place)
        self._asked_about.add(excerpt.event)
        self._waiting[excerpt.fingerprint] = 0

    def forget(self, key: int) -> None:
        if key in self._links:
            self._ranker.teach(key, *self._links[key], learn=False)

    def fit(self, *, complete: bool) -> bool:
        # Each fit starts from the prior, so one on a part of the examples would lose what a restored head knew.
        if complete or not self._restored:
            self._ranker.fit()
            self._epoch += 1
        return True

    def predict(self, features: Asked) -> Prediction:
        suggestion = self._judge(features)
        if self._rerank:
            suggestion = self._rerank(features.mention, suggestion)
        answer = make_answer(cast(Span, features.excerpt.subject), suggestion.place)
        return Prediction(answer, suggestion.confidence, [candidate.place for candidate in suggestion.candidates])

    def choices(self, features: Sequence[Asked]) -> Choices:
        """One for each mention. What its candidates leave of the probability is that none of them is right."""
        weights = np.array([self._would_settle(one.excerpt) for one in features], np.float32)
        stale = [one for one, weight in zip(features, weights, strict=True) if weight > _SETTLED]
        due = nsmallest(_REJUDGED, stale, key=lambda one: one.judged_at)
        for one in (*due, *(one for one in features if one.judged_at == _NEVER)):
            self._judge(one)
        groups = np.array([one.excerpt.fingerprint for one in features])
        return Choices(np.array([one.chances for one in features]), np.arange(len(features)), weights, groups)

    def state(self) -> Arrays:
        return self._ranker.state()

    def restore(self, state: Arrays) -> Restored:
        self._restored = self._ranker.restore(state)
        self._epoch += 1
        return Restored.ALL if self._restored else Restored.NOTHING

    def _judge(self, asked: Asked) -> Suggestion:
        # Most posts name what others name, and the ranker does not read the rest of them.
        suggestion: Suggestion = self._suggest(replace(asked.mention, post=""), self._epoch)
        if asked.judged_at != self._epoch:
            asked.judged_at = self._epoch
            asked.chances[:] = 0
            asked.chances[: len(suggestion.candidates)] = [one.probability for one in suggestion.candidates]
            asked.chances[0] = suggestion.confidence
            self._asked_about.add(asked.excerpt.event)
        return suggestion

    def _would_settle(self, excerpt: Excerpt) -> float:
        """About how many waiting mentions have its name and its type. Those of another type may mean another place."""
        types = self._types.get(excerpt.fingerprint)
        share = types[excerpt.subject["type"]] / types.total() if types else 1
        waiting = self._waiting[excerpt.fingerprint]
        return max(1, waiting * share) if waiting else _SETTLED

    def _shared(self, place: Place | None) -> Place | None:
        return place and self._places.setdefault(place["id"], place)


def mention_of(excerpt: Excerpt) -> Mention:
    alone = _alone(excerpt.event, excerpt.subject)
    others = dict.fromkeys(_alone(excerpt.event, subject) for subject in excerpt.siblings)
    return replace(alone, post=excerpt.post, others=tuple(other for other in others if other != alone))


def _alone(event: str, subject: Mapping[str, Any]) -> Mention:
    return Mention(event, subject["text"], subject["type"])


def default_encoder(language: str) -> str:
    """A links project's encoder is the transformer that its reranker is fine-tuned from. By default there is none."""
    return ""


def make_learner(supplies: Supplies, codes: Sequence[str]) -> Learner[Excerpt, Asked]:
    return LinkLearner(supplies.places())


def measure(prediction: Prediction, gold: Answer) -> Scores:
    """A mention that people found unlinkable has no right place, so it is not scored."""
    if not gold["place"]:
        return Scores()
    ranked = cast(Sequence[Place], prediction.options or [])
    kind, abstains = gold["mention"]["type"], not prediction.answer["place"]
    return score_link(ranked, gold["place"], kind, abstains=abstains, confidence=prediction.confidence)


def score(pairs: Sequence[tuple[Answer, Answer]]) -> float | None:
    """The share of mentions on the right place."""
    scores = (measure(Prediction(found, 0, [found["place"]] if found["place"] else []), gold) for found, gold in pairs)
    return sum(scores, Scores()).mean("right")
