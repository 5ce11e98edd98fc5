"""Groups a whole data set's near-duplicates, in time that grows with its size and not with the square of that."""

from array import array
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from learning.duplicates import ALIKE, words_of

# MinHash in bands. Two posts that are just alike enough share a band 99 times in 100, and are then compared in full.
_BANDS, _ROWS = 32, 4
_NEIGHBOURS = 3  # Compared within a band's bucket. Other bands join what these leave apart.
_BLOCK = 50_000

Pairs = NDArray[np.int64]  # A row for each two posts, by their places.


class Texts:
    """Keeps only a code for each word."""

    def __init__(self) -> None:
        self._codes, self._ends = array("I"), array("q", [0])

    def add(self, text: str) -> None:
        self._codes.extend({crc32(word.encode(errors="replace")) >> 1 for word in words_of(text)})
        self._ends.append(len(self._codes))

    def alike(self) -> Pairs:
        """Enough pairs to join the texts that share most of their words. A text with no word is like no other."""
        ends = np.array(self._ends, np.int64)
        places = np.flatnonzero(np.diff(ends))
        if len(places) < 2:
            return np.empty((0, 2), np.int64)
        vocabulary, columns = np.unique(np.frombuffer(self._codes, np.uint32), return_inverse=True)
        words = csr_array((np.ones(len(columns), np.int8), columns, ends))[places]
        sizes, found = np.diff(words.indptr), []
        candidates = _candidates(words, len(vocabulary))
        for start in range(0, len(candidates), _BLOCK):
            one, other = np.divmod(candidates[start : start + _BLOCK], len(places))
            shared = words[one].multiply(words[other]).sum(axis=1, dtype=np.int32)
            near = shared > ALIKE * np.sqrt(sizes[one].astype(float) * sizes[other])
            found.append(places[np.stack([one[near], other[near]], axis=1)])
        return np.concatenate([np.empty((0, 2), np.int64), *found])


def equal(keys: NDArray[np.int64]) -> Pairs:
    """Enough pairs to join the posts that have the same key. Key 0 joins none."""
    order = np.argsort(keys, kind="stable")
    same = (keys[order[:-1]] == keys[order[1:]]) & (keys[order[1:]] != 0)
    return np.stack([order[:-1][same], order[1:][same]], axis=1)


def groups(count: int, pairs: Pairs) -> NDArray[np.int32]:
    """A number for each of the first `count` posts, shared by those that pairs among them join."""
    one, other = pairs[(pairs < count).all(axis=1)].T
    graph = coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int32)


def _candidates(words: csr_array, vocabulary: int) -> NDArray[np.int64]:
    """Pairs of rows, each as one number."""
    random, count = np.random.default_rng(0), words.shape[0]
    found, previous = np.empty(0, np.int64), np.zeros(count, np.uint64)
    for _ in range(_BANDS):
        band = np.zeros(count, np.uint64)
        for _ in range(_ROWS):
            ranks = random.integers(1 << 32, size=vocabulary, dtype=np.uint32)
            band = band * np.uint64(0x9E3779B97F4A7C15) + np.minimum.reduceat(ranks[words.indices], words.indptr[:-1])
        order, previous = np.lexsort((previous, band)), band
        pairs = [found]
        for gap in range(1, _NEIGHBOURS + 1):
            one, other = order[:-gap], order[gap:]
            same = band[one] == band[other]
            pairs.append(np.minimum(one, other)[same] * count + np.maximum(one, other)[same])
        found = np.unique(np.concatenate(pairs))
    return found
