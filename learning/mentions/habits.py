"""A second opinion beside a fine-tuned encoder's: how this team has marked these very words.

A head on the encoder learns little from posts that the encoder knows by heart. This one sees only spelling and name
lists, so it learns from them all, and errs elsewhere. It has a say in a word as far as it has met that word.
"""

from collections.abc import Sequence

import numpy as np

from learning.mentions.edges import Edges
from learning.mentions.features import BUCKETS, Words
from learning.protocol import Arrays, Floats, Integers

_MOST_SAY = 0.7
_MEETINGS_FOR_HALF = 10
_BOLDNESS = 0.2  # Log-odds. Its penalty leaves it too shy of marking a word.
_PREFIX = "habits "


class Habits:
    def __init__(self, width: int) -> None:
        self._edges = Edges(width, penalty=1.0)
        self._met: Integers = np.zeros(BUCKETS, np.int32)
        self._restored_met = self._met

    def fit(self, posts: Sequence[Words], marks: Sequence[Integers], *, complete: bool) -> bool:
        if complete:
            self._restored_met = np.zeros_like(self._met)
        spellings = np.concatenate([self._met[:0], *(words.spellings for words in posts)])
        self._met = np.maximum(self._restored_met, np.bincount(spellings % BUCKETS, minlength=BUCKETS), dtype=np.int32)
        return self._edges.fit(posts, marks, stiffness=1, complete=complete)

    def inside_odds(self, words: Words, tuned: Floats, corrected: Floats) -> Floats:
        """From the fine-tuned encoder's log-odds, and those as the head on it has corrected them."""
        return self._mixed(words.spellings, tuned, corrected, self._edges.inside_odds(words) + _BOLDNESS)

    def join_odds(self, words: Words, index: Integers | slice, tuned: Floats, corrected: Floats) -> Floats:
        return self._mixed(words.spellings[index], tuned, corrected, self._edges.join_odds(words, index))

    def state(self) -> Arrays:
        return {_PREFIX + name: array for name, array in {"met": self._met, **self._edges.state()}.items()}

    def restore(self, state: Arrays) -> None:
        """A head that was stored without habits has met no word, and so suggests what it did."""
        if own := {name.removeprefix(_PREFIX): array for name, array in state.items() if name.startswith(_PREFIX)}:
            self._met = self._restored_met = own["met"]
            self._edges.restore(own)

    def _mixed(self, spellings: Integers, tuned: Floats, corrected: Floats, own: Floats) -> Floats:
        met = self._met[spellings % BUCKETS].astype(np.float32)
        familiar = met / (met + _MEETINGS_FOR_HALF)
        # The correction gives way, or the same labels would count twice.
        others = corrected + familiar * (tuned - corrected)
        return others + _MOST_SAY * familiar * (own - others)
