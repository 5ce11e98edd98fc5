"""Each word's spelling and neighbours, as hashes. Stored heads rely on their wording and order."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from learning.linear import hash_features
from learning.mentions.cues import Cues, Spelt
from learning.mentions.place_names import fold
from learning.mentions.words import Word

JOIN_FEATURES = [0, 3, 5, 9]  # The word, the one before, the two together, and their tags.

_SORTS = ("place", "entity", "punctuation", "lower_case", "title_case", "upper_case", "always")


class Lexicon:
    """Of one post. What does not depend on an encoder's tags is hashed once, for all that read it."""

    def __init__(self, words: Sequence[Word], spelt: Spelt) -> None:
        keys = ["^", *(fold(word.text) or word.text for word in words), "$"]
        self._around = list(zip(keys, keys[1:], keys[2:], strict=False))
        ranks = [
            spelt.listing["famous"],
            spelt.listing["large_city"],
            spelt.listing["listed"],
            spelt.spelling["always"],
        ]
        self._lists = np.argmax(ranks, axis=0).tolist()
        self._spelling = _hashes(
            (
                f"written {word.text} {word.role:d}",
                f"left {left}",
                f"right {right}",
                f"left pair {left} {key}",
                f"right pair {key} {right}",
                f"suffix {key[-3:]}",
                f"prefix {key[:4]}",
            )
            for word, (left, key, right) in zip(words, self._around, strict=True)
        )

    def hashed(self, found: Cues) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """A row for each word, and a number that is equal for words that are spelt alike."""
        sorts = [-1, *np.argmax(np.array([found[name] for name in _SORTS]) > 0.5, axis=0).tolist(), -1]
        settings = np.where(found["part_of_slogan"], "slogan", np.where(found["hashtag"], "hashtag", "plain")).tolist()
        tagged = _hashes(
            (
                f"word {key} {setting == 'slogan'}",
                f"classes [{earlier}, {sort}, {later}] {setting}",
                f"listed {listed} {sort} {setting}",
                f"left of class {left} {sort}",
                f"right of class {right} {sort}",
            )
            for (left, key, right), listed, setting, earlier, sort, later in zip(
                self._around, self._lists, settings, sorts, sorts[1:], sorts[2:], strict=False
            )
        )
        itself = tagged[:, :1]  # Twice, so that one label of a name goes a long way.
        return np.hstack([itself, itself, self._spelling, tagged[:, 1:]]), itself[:, 0].copy()


def _hashes(rows: Iterable[Iterable[str]]) -> NDArray[np.int32]:
    return hash_features(rows, 1 << 31)
