"""The mention learner: three small heads, for a word being in a mention, for joining words, and for types."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from learning.linear import LinearHead, Rows, Taught
from learning.mentions.features import BUCKETS, NEVER, PostFeatures, WordEncoder, Words, describe, tuned_types
from learning.mentions.place_types import TYPE_BUCKETS, type_rows
from learning.protocol import Answer, Arrays, Choices, Floats, Integers, Prediction, Restored

# Raise this when the features or priors change: a stored head means nothing on other ones.
LAYOUT = 2

_INITIALS = re.compile(r"(?:[A-Z]\.){2,}")  # The last stop of `U.S.` belongs to the name.
_STEPS = 30
_FEW_LESSONS = 8  # With fewer the head is stiffer, or one post accepted unread would teach that nothing is a place.
# A fine-tuned encoder's vectors give away the labels of the posts that it has learned, so a head must not lean on them.
_LESSONS_PER_STIFFNESS = 30
_KNOWN_NAME_PRIOR = -0.5
_WORTH_JOINING = 0.25  # A doubtful word is carried by a sure neighbour, rather than cutting a name in two.
_WORTH_SUGGESTING = 0.5
_JOIN_WEIGHT = 4  # A wrong edge both misses a mention and invents one, and teams draw edges by habit.


class _Lesson(NamedTuple):
    words: Words
    inside: Integers
    joined: Integers
    types: list[Taught]


class MentionLearner:
    """A `learning.protocol.Learner` whose answers are `{"spans": [...]}`, typed from `codes`."""

    def __init__(self, encoder: WordEncoder, codes: Sequence[str]) -> None:
        self._encoder = encoder
        self._codes = list(codes)
        self._tuned_types = tuned_types(encoder)
        self._lessons: dict[int, _Lesson] = {}
        width = describe("", encoder).words.rows.dense.shape[1]
        self._inside = LinearHead(width, BUCKETS, 1, penalty=2.0)
        self._joined = LinearHead(width, BUCKETS, 1, penalty=0.5)
        self._types = LinearHead(width, TYPE_BUCKETS, len(codes), penalty=3.0 if encoder.hinted else 1.0)
        # The spellings that are marked more often than not.
        self._known: Integers = np.zeros(0, np.int32)
        self._restored_known = self._known

    def encode(self, text: str) -> PostFeatures:
        return describe(text, self._encoder)

    def teach(self, key: int, features: PostFeatures, answer: Answer) -> None:
        inside, joined = np.zeros((2, len(features.words)), np.int8)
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
        self._lessons[key] = _Lesson(features.words, inside, joined, types)

    def forget(self, key: int) -> None:
        self._lessons.pop(key, None)

    def fit(self, *, complete: bool) -> bool:
        if complete:
            self._inside.anchor = self._joined.anchor = self._types.anchor = None
            self._restored_known = self._restored_known[:0]
        self._known = self._restored_known
        inside = joined = None
        if lessons := self._lessons.values():
            self._inside.stiffness = max(1, _FEW_LESSONS / len(lessons)) ** 2
            if self._encoder.hinted:
                self._joined.stiffness = self._types.stiffness = max(1, len(lessons) / _LESSONS_PER_STIFFNESS)
                self._inside.stiffness *= self._joined.stiffness
            words = Words.stack([lesson.words for lesson in lessons])
            marked = np.concatenate([lesson.inside for lesson in lessons])
            self._known = np.union1d(self._known, _usually_marked(words.spellings, marked))
            inside = Taught(self._rows(words), marked)
            pairs = np.flatnonzero(marked & np.roll(marked, 1) & (words.join_prior[:, 0] > NEVER))
            joined = Taught(words.joins(pairs), np.concatenate([lesson.joined for lesson in lessons])[pairs])
        types = Taught.stack([span for lesson in lessons for span in lesson.types])
        return all([self._inside.fit(inside, _STEPS), self._joined.fit(joined, _STEPS), self._types.fit(types, _STEPS)])

    def word_chances(self, features: PostFeatures) -> tuple[Floats, Floats]:
        """That each word is in a mention, and that it is then in the same one as the word before."""
        inside = self._inside.probabilities(self._rows(features.words))[:, 0]
        return inside, self._joined.probabilities(features.words.joins(slice(None)))[:, 0]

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
        inside = self._inside.probabilities(self._rows(words))[:, 0]
        # Long lists of places hold the most doubt, but are slow to label and unlike other posts.
        weights = (1 + np.bincount(posts, inside, len(features)))[posts] ** -0.5
        both = inside * np.roll(inside, 1)
        pairs = np.flatnonzero(both > _WORTH_JOINING**2)
        yes = np.concatenate([inside, self._joined.probabilities(words.joins(pairs))[:, 0]])
        return Choices(
            probabilities=np.column_stack([1 - yes, yes]),
            items=np.concatenate([posts, posts[pairs]]),
            weights=np.concatenate([weights, _JOIN_WEIGHT * (weights * both)[pairs]], dtype=np.float32),
        )

    def state(self) -> Arrays:
        return {
            "basis": np.array(self._basis),
            "codes": np.array(self._codes),
            "known": self._known,
            "inside": self._inside.weights,
            "joined": self._joined.weights,
            "types": self._types.weights,
        }

    def restore(self, state: Arrays) -> Restored:
        if str(state.get("basis")) != self._basis:
            return Restored.NOTHING
        codes = state["codes"].tolist()
        types = np.zeros_like(self._types.weights)
        for column, code in enumerate(self._codes):
            if code in codes:
                types[:, column] = state["types"][:, codes.index(code)]
        for head, weights in ((self._inside, state["inside"]), (self._joined, state["joined"]), (self._types, types)):
            head.weights, head.anchor = weights.copy(), weights
        self._known = self._restored_known = state["known"]
        return Restored.ALL if codes == self._codes else Restored.PART

    def _rows(self, words: Words) -> Rows:
        """A tagger that misses a name misses it with great confidence, so a known name starts from near evens."""
        prior, known = words.rows.prior, np.isin(words.spellings, self._known)[:, None]
        return replace(words.rows, prior=np.where(known, np.maximum(prior, np.float32(_KNOWN_NAME_PRIOR)), prior))

    @property
    def _basis(self) -> str:
        return f"{LAYOUT} {self._inside.width} {self._encoder.identity}"


def _usually_marked(spellings: Integers, marked: Integers) -> Integers:
    distinct, places = np.unique(spellings, return_inverse=True)
    return distinct[2 * np.bincount(places, marked) > np.bincount(places)]


def _runs(inside: Floats, joined: Floats) -> Iterator[tuple[int, int]]:
    """The first word, and the word after the last, of each run that could be a mention."""
    likely = inside > _WORTH_JOINING
    continues = np.zeros(len(likely) + 1, bool)
    continues[1:-1] = likely[1:] & likely[:-1] & (joined[1:] > 0.5)
    firsts, lasts = np.flatnonzero(likely & ~continues[:-1]), np.flatnonzero(likely & ~continues[1:])
    return zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)
