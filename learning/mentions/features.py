"""Everything about a post that does not depend on labels, in about 12 kB."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from learning.linear import Rows, hash_features, quantise
from learning.mentions import cues
from learning.mentions.place_names import Listed, Match, find_names, fold
from learning.mentions.words import Role, Word, split_words
from learning.protocol import Floats

BUCKETS = 1 << 17
PROJECTED = 256
VECTOR_LENGTH = 4.0  # Against cues of size 1, this sets how readily a head leans on the encoder's vectors.

_JOIN_FEATURES = [0, 3, 5, 9]  # The word, the one before, the two together, and their tags.
_OBJECT_BYTES = 1200  # Python's and numpy's own share of a post's features.


class WordEncoder(Protocol):
    identity: str
    tags: list[str]  # Empty unless the model is a tagger.

    def encode(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """A vector, and a probability for each tag, for every word."""


@dataclass(frozen=True, slots=True)
class PostFeatures:
    text: str
    offsets: NDArray[np.int32]  # Each word's start and end.
    words: Rows  # The prior is for being part of a mention.
    join_prior: Floats
    joinable: NDArray[np.bool_]  # False where a line end or an address parts a word from the one before.

    @property
    def joins(self) -> Rows:
        return Rows(self.words.dense, self.words.hashed[:, _JOIN_FEATURES], self.join_prior)

    @property
    def nbytes(self) -> int:
        arrays = (self.offsets, self.words.dense, self.words.hashed, self.words.prior, self.join_prior, self.joinable)
        return sum(array.nbytes for array in arrays) + self.text.__sizeof__() + _OBJECT_BYTES


def describe(text: str, encoder: WordEncoder) -> PostFeatures:
    pieces = split_words(text)
    words = [word for word in pieces if word.role != Role.ADDRESS]
    if not words:
        return _without_words(text, encoder)
    names = list(find_names([word.text for word in words]))
    vectors, tagged = encoder.encode(_recased(words, names))
    found = cues.find_cues(words, names, encoder.tags, tagged)
    worth = cues.INSIDE_WITH_TAGGER if cues.place_columns(encoder.tags) else cues.INSIDE_WITHOUT_TAGGER
    gaps = (text[left.end : right.start] for left, right in pairwise(words))
    return PostFeatures(
        text=text,
        offsets=np.array([(word.start, word.end) for word in words], np.int32),
        words=Rows(
            quantise(np.column_stack([_project(vectors), *found.values()])),
            hash_features(_lexical(words, found), BUCKETS),
            cues.log_odds(found, worth)[:, None],
        ),
        join_prior=cues.log_odds(found, cues.JOINED)[:, None],
        joinable=np.array([False, *(_is_blank(gap) for gap in gaps)]),
    )


def _without_words(text: str, encoder: WordEncoder) -> PostFeatures:
    """No rows, but as many columns as any other post has."""
    some = describe("a", encoder)
    return PostFeatures(text, some.offsets[:0], some.words[:0], some.join_prior[:0], some.joinable[:0])


def _is_blank(gap: str) -> bool:
    return not any(character.isalnum() or character in "@＠\r\n" for character in gap)


def _recased(words: Sequence[Word], names: Sequence[Match]) -> list[str]:
    """Taggers learn from news, where `#florida` and `FLORIDA` are written `Florida`."""
    texts = [word.text.title() if word.text.isupper() and len(word.text) > len("NASA") else word.text for word in words]
    for name in names:
        for index in range(name.first, name.stop):
            known = name.listed & cues.FAMOUS or (
                words[index].role == Role.WHOLE_HASHTAG and name.listed & Listed.LARGE_CITY
            )
            if known and texts[index].islower():
                texts[index] = texts[index].title()
    return texts


def _project(vectors: Floats) -> Floats:
    """A random orthogonal projection, which needs no fitting and no stored matrix."""
    mixed = dct(vectors * _signs(vectors.shape[1]), n=max(PROJECTED, vectors.shape[1]), norm="ortho")[:, :PROJECTED]
    return VECTOR_LENGTH * mixed / np.maximum(np.linalg.norm(mixed, axis=1, keepdims=True), 1e-6)


@cache
def _signs(width: int) -> Floats:
    # The legacy generator's stream is frozen, so a stored head outlives an upgrade of numpy.
    return np.random.RandomState(0).choice(np.array([-1, 1], np.float32), width)


def _lexical(words: Sequence[Word], found: cues.Cues) -> list[list[str]]:
    keys = ["^", *(fold(word.text) or word.text for word in words), "$"]
    sorts = ("place", "entity", "punctuation", "lower_case", "title_case", "upper_case", "always")
    classes = [-1, *np.argmax([found[name] > 0.5 for name in sorts], axis=0).tolist(), -1]
    lists = np.argmax([found[name] for name in ("famous", "large_city", "listed", "always")], axis=0).tolist()
    settings = np.where(found["part_of_slogan"], "slogan", np.where(found["hashtag"], "hashtag", "plain")).tolist()
    rows = []
    for index, (word, listed, setting) in enumerate(zip(words, lists, settings, strict=True)):
        left, key, right = keys[index : index + 3]
        sort = classes[index + 1]
        itself = f"word {key} {setting == 'slogan'}"
        rows.append(
            [
                itself,
                itself,  # Twice, so that one label of a name goes a long way.
                f"written {word.text} {word.role}",
                f"left {left}",
                f"right {right}",
                f"left pair {left} {key}",
                f"right pair {key} {right}",
                f"suffix {key[-3:]}",
                f"prefix {key[:4]}",
                f"classes {classes[index : index + 3]} {setting}",
                f"listed {listed} {sort} {setting}",
                f"left of class {left} {sort}",
                f"right of class {right} {sort}",
            ]
        )
    return rows
