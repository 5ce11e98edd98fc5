"""Everything about a post that does not depend on labels, in about 12 kB, or 15 with a fine-tuned encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from learning.lessons import EDGES, FIRST, span_tags
from learning.linear import Rows, quantise
from learning.mentions import cues
from learning.mentions.lexicon import JOIN_FEATURES, Lexicon
from learning.mentions.reading import Reading
from learning.protocol import Floats, Integers

BUCKETS = 1 << 17
PROJECTED = 256
NEVER = -1000  # Log-odds that no label can overturn.
VECTOR_LENGTH = 4.0  # Against cues of size 1, this sets how readily a head leans on the encoder's vectors.

_PLAIN_TAGS = span_tags(["LOC"])
_OBJECT_BYTES = 1200  # Python's and numpy's own share of a post's words.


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

    @property
    def nbytes(self) -> int:
        arrays = (self.rows.dense, self.rows.hashed, self.rows.prior, self.spellings, self.join_prior)
        return sum(array.nbytes for array in arrays) + _OBJECT_BYTES

    def first(self, count: int) -> "Words":
        return Words(self.rows[:count], self.spellings[:count], self.join_prior[:count])

    def joins(self, index: Integers | slice) -> Rows:
        return Rows(self.rows.dense[index], self.rows.hashed[index][:, JOIN_FEATURES], self.join_prior[index])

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
    plain: Words | None  # Beside a fine-tuned encoder's, the words as they are known with no encoder at all.

    @property
    def nbytes(self) -> int:
        words = self.words.nbytes + (self.plain.nbytes if self.plain else 0)
        return words + self.offsets.nbytes + self.types.nbytes + self.text.__sizeof__()


def describe(text: str, encoder: WordEncoder) -> PostFeatures:
    reading = Reading.of(text)
    _, words, names = reading
    if not words:
        return _without_words(text, encoder)
    vectors, tagged = encoder.encode(reading.recased(), reading.hints() if encoder.hinted else ())
    spelt, projected = cues.spelt_cues(words, names), _project(vectors)
    joinable = np.array([False, *(_is_blank(text[left.end : right.start]) for left, right in pairwise(words))])
    lexicon = Lexicon(words, spelt)

    def seen_as(found: cues.Cues, vectors: Floats, inside: Mapping[str, float], joined: Mapping[str, float]) -> Words:
        hashed, spellings = lexicon.hashed(found)
        dense = quantise(np.column_stack([vectors, np.array(list(found.values())).T]))
        join_prior = np.where(joinable, cues.log_odds(found, joined), np.float32(NEVER))
        return Words(
            Rows(dense, hashed % BUCKETS, cues.log_odds(found, inside)[:, None]), spellings, join_prior[:, None]
        )

    offsets = np.array([(word.start, word.end) for word in words], np.int32)
    if not encoder.hinted:
        worth = cues.INSIDE_WITH_TAGGER if cues.place_columns(encoder.tags) else cues.INSIDE_WITHOUT_TAGGER
        seen = seen_as(cues.find_cues(spelt, encoder.tags, tagged), projected, worth, cues.JOINED)
        return PostFeatures(text, offsets, seen, tagged[:, :0].astype(np.float16), None)
    edges, types = (tagged @ columns for columns in _edges_and_types(tuple(encoder.tags)))
    found = cues.find_cues(spelt, _PLAIN_TAGS, edges) | cues.tuned_cues(edges)
    seen = seen_as(found, projected, cues.INSIDE_WHEN_TUNED, cues.JOINED_WHEN_TUNED)
    plain = seen_as(cues.find_cues(spelt, [], tagged[:, :0]), projected[:, :0], cues.INSIDE_WITHOUT_TAGGER, cues.JOINED)
    return PostFeatures(text, offsets, seen, types.astype(np.float16), plain)


def _without_words(text: str, encoder: WordEncoder) -> PostFeatures:
    """No rows, but as many columns as any other post has."""
    some = describe("a", encoder)
    return PostFeatures(text, some.offsets[:0], some.words.first(0), some.types[:0], some.plain and some.plain.first(0))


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
