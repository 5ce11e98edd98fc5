"""A text's signature: a bit for each run of three letters in it. A text has every bit of any word that it holds.

Stored signatures depend on every number here, so a change needs a migration that deletes them.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

BLOCK = 4096  # Consecutive ids whose signatures are stored together.
_WIDTH = 11  # 2,048 bits, of which a tweet sets a tenth.
_MIXERS = (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35)
_FIRST_IDEOGRAPH = 0x2E80
_AT_ONCE = 64  # Texts, so that long ones do not fill memory.


def bits_of(word: str) -> set[int]:
    """Empty for a word that is too short to look up."""
    return set(_runs(word, np.zeros(len(word), np.uint32)).tolist())


def sign_block(texts: Mapping[int, str]) -> list[bytes]:
    """For each bit, which ids of one block have it."""
    signatures = np.zeros((BLOCK, 1 << _WIDTH), np.uint8)
    ids = list(texts)
    for start in range(0, len(ids), _AT_ONCE):
        some = ids[start : start + _AT_ONCE]
        rows = np.repeat(np.array(some, np.uint32) % BLOCK << _WIDTH, [len(texts[each]) for each in some])
        # A run that crosses into the next text sets a needless bit, which does no harm.
        signatures.flat[_runs("".join(texts[each] for each in some), rows)] = 1
    packed = np.zeros((BLOCK // 8, 1 << _WIDTH), np.uint8)
    for place in range(8):  # `packbits` is slow along this axis.
        packed |= signatures[place::8] << place
    return [column.tobytes() for column in packed.T]


def ids_in(block: int, posts: int) -> list[int]:
    """`posts` is what `sign_block` gave for a bit, as a little-endian number."""
    marks = np.unpackbits(np.frombuffer(posts.to_bytes(BLOCK // 8, "little"), np.uint8), bitorder="little")
    return [block * BLOCK + place for place in np.flatnonzero(marks).tolist()]


def _runs(text: str, offsets: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Each run's bit, plus the offset of its first letter. Chinese words have two letters, so such pairs count too."""
    letters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    pairs = letters[:-1] * _MIXERS[0] + letters[1:]
    triples = pairs[:-1] * _MIXERS[1] + letters[2:]
    found = [offsets[:-2] + (triples * _MIXERS[2] >> 32 - _WIDTH)]
    # By three bits each: one alone would let a tenth of all posts through.
    ideographs = np.flatnonzero(letters[:-1] >= _FIRST_IDEOGRAPH)
    found += [offsets[ideographs] + (pairs[ideographs] * mixer >> 32 - _WIDTH) for mixer in _MIXERS]
    return np.concatenate(found)
