"""The two heads that find a mention's edges: for a word being in one, and for its joining the word before."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learning.linear import LinearHead, Rows, Taught
from learning.mentions.features import BUCKETS, NEVER, Words
from learning.protocol import Arrays, Floats, Integers

STEPS = 30
_FEW_LESSONS = 8  # With fewer the head is stiffer, or one post accepted unread would teach that nothing is a place.
_KNOWN_NAME_PRIOR = -0.5


class Edges:
    def __init__(self, width: int, penalty: float) -> None:
        self._inside = LinearHead(width, BUCKETS, 1, penalty)
        self._joined = LinearHead(width, BUCKETS, 1, penalty=0.5)
        # The spellings that are marked more often than not.
        self._known: Integers = np.zeros(0, np.int32)
        self._restored_known = self._known

    def fit(self, posts: Sequence[Words], marks: Sequence[Integers], stiffness: float, *, complete: bool) -> bool:
        """A post's marks are two rows: which words are in a mention, and which of them continue one."""
        if complete:
            self._inside.anchor = self._joined.anchor = None
            self._restored_known = self._restored_known[:0]
        self._known = self._restored_known
        inside = joined = None
        if posts:
            self._inside.stiffness = stiffness * max(1, _FEW_LESSONS / len(posts)) ** 2
            self._joined.stiffness = stiffness
            words, (marked, continued) = Words.stack(posts), np.concatenate(marks, axis=1)
            self._known = np.union1d(self._known, _usually_marked(words.spellings, marked))
            inside = Taught(self._rows(words), marked)
            pairs = np.flatnonzero(marked & np.roll(marked, 1) & (words.join_prior[:, 0] > NEVER))
            joined = Taught(words.joins(pairs), continued[pairs])
        return all([self._inside.fit(inside, STEPS), self._joined.fit(joined, STEPS)])

    def inside_odds(self, words: Words) -> Floats:
        return self._inside.scores(self._rows(words))[:, 0]

    def join_odds(self, words: Words, index: Integers | slice) -> Floats:
        return self._joined.scores(words.joins(index))[:, 0]

    def state(self) -> Arrays:
        return {"known": self._known, "inside": self._inside.weights, "joined": self._joined.weights}

    def restore(self, state: Arrays) -> None:
        for head, weights in ((self._inside, state["inside"]), (self._joined, state["joined"])):
            head.weights, head.anchor = weights.copy(), weights
        self._known = self._restored_known = state["known"]

    def _rows(self, words: Words) -> Rows:
        """A tagger that misses a name misses it with great confidence, so a known name starts from near evens."""
        prior, known = words.rows.prior, np.isin(words.spellings, self._known)[:, None]
        return replace(words.rows, prior=np.where(known, np.maximum(prior, np.float32(_KNOWN_NAME_PRIOR)), prior))


def _usually_marked(spellings: Integers, marked: Integers) -> Integers:
    distinct, places = np.unique(spellings, return_inverse=True)
    return distinct[2 * np.bincount(places, marked) > np.bincount(places)]
