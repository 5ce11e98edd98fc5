"""A post as numbers: a row for its text with its pictures' captions, or one for each keyframe if it has clips."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from learning.categories.wording import LONGEST, grams, read_words, spoken
from learning.linear import hash_features
from learning.protocol import Floats, Integers, Posting

BUCKETS = 2**18
_BYTES_A_CHARACTER = 6  # Of text, and of the n-grams that come of it.


class TextEncoder(Protocol):
    identity: str
    width: int
    tags: list[str]

    def embed(self, text: str) -> tuple[Floats, Floats]: ...


class Reading(NamedTuple):
    """One text, or several read together."""

    vector: NDArray[np.float16]  # The encoder's middle and last layers, each of about unit length.
    buckets: NDArray[np.int32]  # Of its n-grams.
    logits: Floats  # One for each of the encoder's tags.


def read(text: str, encoder: TextEncoder, *, cleaned: bool = False) -> Reading:
    words = read_words(text, cleaned=cleaned)
    # The encoder gives an empty text zeros, which lie much farther from other posts than any real one does.
    vector, logits = encoder.embed(spoken(words) or ".")
    layers = vector.reshape(2, -1)
    layers = layers / np.maximum(np.linalg.norm(layers, axis=1, keepdims=True), 1e-6)
    return Reading(layers.ravel().astype(np.float16), hash_features([grams(words)], BUCKETS)[0], logits)


def _together(readings: Sequence[Reading]) -> Reading:
    """Each counts the same, so that a long caption does not drown a short post."""
    if len(readings) == 1:
        return readings[0]
    vectors, buckets, logits = zip(*readings, strict=True)
    return Reading(np.mean(vectors, axis=0), np.unique(np.concatenate(buckets)), np.mean(logits, axis=0))


class PostFeatures:
    """A post is read whole or cleaned when that is first asked for, since most are only ever needed one way."""

    __slots__ = ("_encoder", "_readings", "posting")

    def __init__(self, posting: Posting, encoder: TextEncoder) -> None:
        self.posting = posting
        self._encoder = encoder
        self._readings: dict[bool, list[Reading]] = {}

    @property
    def nbytes(self) -> int:
        """When it has been read both ways."""
        text, captions, clips = self.posting
        shared = sum(min(len(each), LONGEST) for each in (text, *captions))
        rows = [shared + len(frame) for clip in clips for frame in clip] or [shared]
        return sum(4 * self._encoder.width + _BYTES_A_CHARACTER * length for length in rows)

    @property
    def group(self) -> int:
        """Equal for posts with the same clip, picture or words, which must share a fold."""
        text, captions, clips = self.posting
        shown = [frame for clip in clips for frame in clip] or captions
        return crc32((min(shown) if shown else spoken(read_words(text)).casefold()).encode(errors="replace"))

    @property
    def logits(self) -> Floats:
        """The encoder's own scores for the whole post, one for each of its tags."""
        return np.mean([reading.logits for reading in self.readings(cleaned=False)], axis=0)

    def readings(self, *, cleaned: bool) -> list[Reading]:
        if cleaned not in self._readings:
            self._readings[cleaned] = self._read(cleaned)
        return self._readings[cleaned]

    def _read(self, cleaned: bool) -> list[Reading]:
        def each(texts: Sequence[str]) -> list[Reading]:
            return [read(text, self._encoder, cleaned=cleaned) for text in texts]

        text, captions, clips = self.posting
        pictures, frames = each(captions), each([frame for clip in clips for frame in clip])
        written = each([text] if text.strip() or not (pictures or frames) else [])
        views = [[*pictures, frame] for frame in frames] or [pictures]
        return [_together([*written, _together(seen)] if seen else written) for seen in views]


@dataclass(frozen=True, slots=True)
class Rows:
    """The readings of many posts."""

    dense: Floats
    sparse: csr_array
    logits: Floats
    posts: Integers  # The position of the post that each row belongs to.

    @classmethod
    def of(cls, features: Sequence[PostFeatures], *, cleaned: bool) -> "Rows":
        each = [post.readings(cleaned=cleaned) for post in features]
        vectors, buckets, logits = zip(*(reading for readings in each for reading in readings), strict=True)
        lengths = np.array([len(row) for row in buckets])
        values = np.repeat(np.maximum(lengths, 1) ** -0.5, lengths).astype(np.float32)
        sparse = csr_array((values, np.concatenate(buckets), np.r_[0, lengths.cumsum()]), (len(lengths), BUCKETS))
        posts = np.repeat(np.arange(len(each)), [len(readings) for readings in each])
        return cls(np.array(vectors).astype(np.float32), sparse, np.array(logits), posts)

    @property
    def shares(self) -> Floats:
        """Each row's part in its post, so that a clip of many frames is still one example."""
        return (1 / np.bincount(self.posts))[self.posts].astype(np.float32)

    def by_post(self, values: Floats) -> Floats:
        """The mean of each post's rows."""
        return np.add.reduceat(values * self.shares[:, None], np.flatnonzero(np.diff(self.posts, prepend=-1)))
