"""The mention learner: small heads for the edges of mentions, and for their types."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from learning.linear import LinearHead, Taught
from learning.mentions.edges import STEPS, Edges
from learning.mentions.features import PostFeatures, WordEncoder, Words, describe, tuned_types
from learning.mentions.habits import Habits
from learning.mentions.place_types import TYPE_BUCKETS, type_rows
from learning.protocol import Answer, Arrays, Choices, Floats, Integers, Prediction, Restored

# Raise this when the features or priors change: a stored head means nothing on other ones.
LAYOUT = 2

_INITIALS = re.compile(r"(?:[A-Z]\.){2,}")  # The last stop of `U.S.` belongs to the name.
# A fine-tuned encoder's vectors give away the labels of the posts that it has learned, so a head must not lean on them.
_LESSONS_PER_STIFFNESS = 30
_WORTH_JOINING = 0.25  # A doubtful word is carried by a sure neighbour, rather than cutting a name in two.
_WORTH_SUGGESTING = 0.5
_JOIN_WEIGHT = 4  # A wrong edge both misses a mention and invents one, and teams draw edges by habit.


class _Lesson(NamedTuple):
    words: Words
    plain: Words | None
    marks: Integers
    types: list[Taught]


class MentionLearner:
    """A `learning.protocol.Learner` whose answers are `{"spans": [...]}`, typed from `codes`."""

    def __init__(self, encoder: WordEncoder, codes: Sequence[str]) -> None:
        self._encoder = encoder
        self._codes = list(codes)
        self._tuned_types = tuned_types(encoder)
        self._lessons: dict[int, _Lesson] = {}
        nothing = describe("", encoder)
        width = nothing.words.rows.dense.shape[1]
        self._edges = Edges(width, penalty=2.0)
        self._habits = None if nothing.plain is None else Habits(nothing.plain.rows.dense.shape[1])
        self._types = LinearHead(width, TYPE_BUCKETS, len(codes), penalty=3.0 if encoder.hinted else 1.0)

    def encode(self, text: str) -> PostFeatures:
        return describe(text, self._encoder)

    def teach(self, key: int, features: PostFeatures, answer: Answer) -> None:
        inside, joined = marks = np.zeros((2, len(features.words)), np.int8)
        types = []
        starts, ends = features.offsets.T
        for span in answer["spans"]:
            # A span that cuts a word teaches the whole word. Of nested spans the outer sets the edges.
            first, stop = int((ends <= span["start"]).sum()), int((starts < span["end"]).sum())
            if first < stop:
                inside[first:stop] = joined[first + 1 : stop] = 1
                if span["type"] in self._codes and len(self._codes) > 1:
                    target = np.array([self._codes.index(span["type"])])
                    types.append(Taught(type_rows(features, first, stop, self._codes, self._tuned_types), target))
        self._lessons[key] = _Lesson(features.words, features.plain, marks, types)

    def forget(self, key: int) -> None:
        self._lessons.pop(key, None)

    def fit(self, *, complete: bool) -> bool:
        if complete:
            self._types.anchor = None
        lessons = self._lessons.values()
        marks = [lesson.marks for lesson in lessons]
        stiffness = max(1, len(lessons) / _LESSONS_PER_STIFFNESS) if self._encoder.hinted else 1
        self._types.stiffness = stiffness
        plain = [lesson.plain for lesson in lessons if lesson.plain is not None]
        return all(
            [
                self._edges.fit([lesson.words for lesson in lessons], marks, stiffness, complete=complete),
                self._habits is None or self._habits.fit(plain, marks, complete=complete),
                self._types.fit(Taught.stack([span for lesson in lessons for span in lesson.types]), STEPS),
            ]
        )

    def word_chances(self, features: PostFeatures) -> tuple[Floats, Floats]:
        """That each word is in a mention, and that it is then in the same one as the word before."""
        return self._inside(features.words, features.plain), self._joined(features.words, features.plain, slice(None))

    def type_chances(self, features: PostFeatures, first: int, stop: int) -> Floats:
        """Of each of the codes, for these words as a mention."""
        return self._types.probabilities(type_rows(features, first, stop, self._codes, self._tuned_types))[0]

    def predict(self, features: PostFeatures) -> Prediction:
        inside, joined = self.word_chances(features)
        confidence = float(np.maximum(inside, 1 - inside).prod())
        spans = []
        for first, stop in _runs(inside, joined):
            start, end = int(features.offsets[first, 0]), int(features.offsets[stop - 1, 1])
            if _INITIALS.fullmatch(features.text, start, end + 1) and features.text[end : end + 1] == ".":
                end += 1
            text = features.text[start:end]
            if inside[first:stop].mean() > _WORTH_SUGGESTING and any(map(str.isalpha, text)):
                types = self.type_chances(features, first, stop)
                confidence *= float(types.max() / types.sum() * joined[first + 1 : stop].prod())
                spans.append({"start": start, "end": end, "text": text, "type": self._codes[types.argmax()]})
        return Prediction({"spans": spans}, confidence)

    def choices(self, features: Sequence[PostFeatures]) -> Choices:
        words = Words.stack([post.words for post in features])
        posts = np.repeat(np.arange(len(features)), [len(post.words) for post in features])
        plain = Words.stack([post.plain for post in features if post.plain is not None]) if self._habits else None
        inside = self._inside(words, plain)
        # Long lists of places hold the most doubt, but are slow to label and unlike other posts.
        weights = (1 + np.bincount(posts, inside, len(features)))[posts] ** -0.5
        both = inside * np.roll(inside, 1)
        pairs = np.flatnonzero(both > _WORTH_JOINING**2)
        yes = np.concatenate([inside, self._joined(words, plain, pairs)])
        return Choices(
            probabilities=np.column_stack([1 - yes, yes]),
            items=np.concatenate([posts, posts[pairs]]),
            weights=np.concatenate([weights, _JOIN_WEIGHT * (weights * both)[pairs]], dtype=np.float32),
        )

    def state(self) -> Arrays:
        return {
            "basis": np.array(self._basis),
            "codes": np.array(self._codes),
            "types": self._types.weights,
            **self._edges.state(),
            **(self._habits.state() if self._habits else {}),
        }

    def restore(self, state: Arrays) -> Restored:
        if str(state.get("basis")) != self._basis:
            return Restored.NOTHING
        codes = state["codes"].tolist()
        types = np.zeros_like(self._types.weights)
        for column, code in enumerate(self._codes):
            if code in codes:
                types[:, column] = state["types"][:, codes.index(code)]
        self._types.weights, self._types.anchor = types.copy(), types
        self._edges.restore(state)
        if self._habits:
            self._habits.restore(state)
        return Restored.ALL if codes == self._codes else Restored.PART

    def _inside(self, words: Words, plain: Words | None) -> Floats:
        odds = self._edges.inside_odds(words)
        if self._habits and plain:
            odds = self._habits.inside_odds(plain, words.rows.prior[:, 0], odds)
        return expit(odds)

    def _joined(self, words: Words, plain: Words | None, index: Integers | slice) -> Floats:
        odds = self._edges.join_odds(words, index)
        if self._habits and plain:
            odds = self._habits.join_odds(plain, index, words.join_prior[index, 0], odds)
        return expit(odds)

    @property
    def _basis(self) -> str:
        return f"{LAYOUT} {self._types.width} {self._encoder.identity}"


def _runs(inside: Floats, joined: Floats) -> Iterator[tuple[int, int]]:
    """The first word, and the word after the last, of each run that could be a mention."""
    likely = inside > _WORTH_JOINING
    continues = np.zeros(len(likely) + 1, bool)
    continues[1:-1] = likely[1:] & likely[:-1] & (joined[1:] > 0.5)
    firsts, lasts = np.flatnonzero(likely & ~continues[:-1]), np.flatnonzero(likely & ~continues[1:])
    return zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)
