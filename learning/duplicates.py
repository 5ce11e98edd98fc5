"""Finds posts that say the same thing: retweets, cut-off copies, a headline with another link."""

import re
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from learning.protocol import Floats

WIDTH = 256
ALIKE = 0.75  # The cosine of a post and a copy of three fifths of it.
_BLOCK = 1024
_DRESSING = re.compile(r"^rt\b|https?://[!-~]+|@\w+")
# Chinese has no spaces, so pairs of characters stand in for its words.
_WORD = re.compile(r"(?=([\u3400-\u9fff]{2}))|([^\W_\u3400-\u9fff]+)")


def words_of(text: str) -> set[str]:
    """Without handles, links and the mark of a retweet."""
    return {pair or spaced for pair, spaced in _WORD.findall(_DRESSING.sub(" ", text.casefold()))}


def sketch(text: str) -> Floats:
    """A unit vector. The product of two is close to the share of words that their texts have in common."""
    vector = np.zeros(WIDTH, np.float32)
    for word in words_of(text) or {""}:
        code = crc32(word.encode(errors="replace"))
        vector[code % WIDTH] += 1 if code & WIDTH else -1
    return vector / max(float(np.linalg.norm(vector)), 1)


def echoes(sketches: Floats, taken: Floats) -> NDArray[np.bool_]:
    """Which rows are nearly the same as an earlier row, or as one of `taken`."""
    found = np.asarray(np.tril(sketches @ sketches.T > ALIKE, -1).any(axis=1))
    for start in range(0, len(taken), _BLOCK):
        found |= (sketches @ taken[start : start + _BLOCK].T > ALIKE).any(axis=1)
    return found
