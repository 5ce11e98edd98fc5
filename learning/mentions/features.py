"""Everything about a post that does not depend on labels, in about 12 kB."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from learning.lessons import EDGES, FIRST, span_tags
from learning.linear import Rows, hash_features, quantise
from learning.mentions import cues
from learning.mentions.place_names import fold
from learning.mentions.reading import Reading
from learning.mentions.words import Word
from learning.protocol import Floats, Integers

BUCKETS = 1 << 17
PROJECTED = 256
NEVER = -1000  # Log-odds that no label can overturn.
VECTOR_LENGTH = 4.0  # Against cues of size 1, this sets how readily a head leans on the encoder's vectors.

_PLAIN_TAGS = span_tags(["LOC"])
_JOIN_FEATURES = [0, 3, 5, 9]  # The word, the one before, the two together, and their tags.
_OBJECT_BYTES = 1200  # Python's and numpy's own share of a post's features.


class WordEncoder(Protocol):
    identity: str
    tags: list[str]  # Empty unless the model is a tagger.
    hinted: bool  # It was fine-tuned on mentions, with hints.

    def encode(self, words: Sequence[str], hints: Sequence[int] = ()) -> tuple[Floats, Floats]:
        """A vector, and a probability for each tag, for every word."""


@dataclass(frozen=True, slots=True)
class Words:
    """The words of one post, or of many."""

    rows: Rows  # The prior is for being part of a mention.
    spellings: NDArray[np.int32]  # Equal for words that are spelt alike.
    join_prior: Floats  # For continuing a mention. Very low where a line end or an address comes between.

    def __len__(self) -> int:
        return len(self.rows)

    def joins(self, index: Integers | slice) -> Rows:
        return Rows(self.rows.dense[index], self.rows.hashed[index][:, _JOIN_FEATURES], self.join_prior[index])

    @classmethod
    def stack(cls, parts: Sequence["Words"]) -> "Words":
        return cls(
            Rows.stack([part.rows for part in parts]),
            np.concatenate([part.spellings for part in parts]),
            np.concatenate([part.join_prior for part in parts]),
        )


@dataclass(frozen=True, slots=True)
class PostFeatures:
    text: str
    offsets: NDArray[np.int32]  # Each word's start and end.
    words: Words
    types: NDArray[np.float16]  # Each word's probability of each of the encoder's `tuned_types`.

    @property
    def nbytes(self) -> int:
        rows = self.words.rows
        arrays = (self.offsets, rows.dense, rows.hashed, rows.prior, self.words.spellings, self.words.join_prior)
        return sum(array.nbytes for array in arrays) + self.types.nbytes + self.text.__sizeof__() + _OBJECT_BYTES


def describe(text: str, encoder: WordEncoder) -> PostFeatures:
    reading = Reading.of(text)
    _, words, names = reading
    if not words:
        return _without_words(text, encoder)
    vectors, tagged = encoder.encode(reading.recased(), reading.hints() if encoder.hinted else ())
    if encoder.hinted:
        edges, types = (tagged @ columns for columns in _edges_and_types(tuple(encoder.tags)))
        found = cues.find_cues(words, names, _PLAIN_TAGS, edges) | cues.tuned_cues(edges)
        worth, joined = cues.INSIDE_WHEN_TUNED, cues.JOINED_WHEN_TUNED
    else:
        found, types = cues.find_cues(words, names, encoder.tags, tagged), tagged[:, :0]
        worth = cues.INSIDE_WITH_TAGGER if cues.place_columns(encoder.tags) else cues.INSIDE_WITHOUT_TAGGER
        joined = cues.JOINED
    lexical = _lexical(words, found)
    rows = Rows(
        quantise(np.column_stack([_project(vectors), *found.values()])),
        hash_features(lexical, BUCKETS),
        cues.log_odds(found, worth)[:, None],
    )
    joinable = [False, *(_is_blank(text[left.end : right.start]) for left, right in pairwise(words))]
    join_prior = np.where(joinable, cues.log_odds(found, joined), np.float32(NEVER))
    spellings = hash_features([[features[0] for features in lexical]], 1 << 31)[0]
    offsets = np.array([(word.start, word.end) for word in words], np.int32)
    return PostFeatures(text, offsets, Words(rows, spellings, join_prior[:, None]), types.astype(np.float16))


def _without_words(text: str, encoder: WordEncoder) -> PostFeatures:
    """No rows, but as many columns as any other post has."""
    some = describe("a", encoder)
    words = some.words
    none = Words(words.rows[:0], words.spellings[:0], words.join_prior[:0])
    return PostFeatures(text, some.offsets[:0], none, some.types[:0])


def tuned_types(encoder: WordEncoder) -> list[str]:
    """The codes of the types that the encoder was fine-tuned on."""
    return _types(encoder.tags) if encoder.hinted else []


def _types(tags: Sequence[str]) -> list[str]:
    return [tag[2:] for tag in tags if tag[0] == FIRST]


@cache
def _edges_and_types(tags: tuple[str, ...]) -> tuple[Floats, Floats]:
    """Matrices that sum the probabilities of tags by their edge, and by their type."""
    edges = np.array([[tag[0] == edge for edge in EDGES] for tag in tags], np.float32)
    return edges, np.array([[tag[2:] == code for code in _types(tags)] for tag in tags], np.float32)


def _is_blank(gap: str) -> bool:
    return not any(character.isalnum() or character in "@＠\r\n" for character in gap)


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
