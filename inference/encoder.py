"""Run an exported encoder over words, with ONNX Runtime on one thread."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from scipy.special import softmax
from tokenizers import Tokenizer

from inference.store import DESCRIPTION, EMBEDDINGS, GRAPH, TOKENIZER, exported
from learning.protocol import Floats


class Encoder:
    """Gives each word a vector and, where the model is a tagger, a probability for each tag."""

    def __init__(self, source: str, store: Path) -> None:
        folder = exported(source, store)
        description = json.loads((folder / DESCRIPTION).read_text(encoding="utf-8"))
        self.identity = folder.name
        self.width: int = description["width"]
        self.tags: list[str] = description["tags"]

        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        framed = self._tokenizer.encode("a")
        first, last = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))[[0, -1]]
        self._opening, self._closing = framed.ids[:first], framed.ids[last + 1 :]
        self._window: int = description["window"] - len(self._opening) - len(self._closing)

        options = onnxruntime.SessionOptions()
        # The web server shares the machine, and a second thread would spin between posts.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / GRAPH), options, providers=["CPUExecutionProvider"])

    def encode(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Return a row of `width` numbers and a row of tag probabilities for every word.

        Posts go through one at a time. Dynamic quantisation takes its scale from the whole input,
        so in a batch a post's suggestion would depend on its neighbours.
        """
        vectors = np.zeros((len(words), self.width), np.float32)
        tags = np.zeros((len(words), len(self.tags)), np.float32)
        pieces = self._tokenizer.encode(list(words), is_pretokenized=True, add_special_tokens=False)
        ids = pieces.ids
        if not ids:
            return vectors, tags

        outputs = self._cover(ids)
        # A word that the tokenizer drops, such as a control character, keeps its zeros.
        present, firsts, counts = np.unique(np.array(pieces.word_ids), return_index=True, return_counts=True)
        vectors[present] = np.add.reduceat(outputs[0], firsts) / counts[:, None]
        if self.tags:
            tags[present] = softmax(outputs[1][firsts], axis=1)
        return vectors, tags

    def embed(self, text: str) -> tuple[Floats, Floats]:
        """Return the mean of the text's vectors, and of its tag scores before any softmax."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        scores = np.zeros(len(self.tags), np.float32)
        if not ids:
            return np.zeros(self.width, np.float32), scores
        means = [output.mean(axis=0) for output in self._cover(ids)]
        return means[0], means[1] if self.tags else scores

    def _cover(self, ids: list[int]) -> list[Floats]:
        kept = [[output[keep] for output in self._run(ids[window])] for window, keep in windows(len(ids), self._window)]
        return [np.concatenate(parts) for parts in zip(*kept, strict=True)]

    def _run(self, ids: list[int]) -> list[Floats]:
        embeddings = self._embeddings[[*self._opening, *ids, *self._closing]].astype(np.float32)
        outputs = self._session.run(None, {"embeddings": embeddings[None]})
        return [output[0, len(self._opening) :][: len(ids)] for output in outputs]


def windows(length: int, size: int) -> Iterator[tuple[slice, slice]]:
    """Yield overlapping windows, each with the part of it to keep; the kept parts tile the text.

    A token is kept from a window in which it has context on both sides.
    """
    margin = size // 8
    done = 0
    while done < length:
        start = max(0, done - margin)
        stop = min(length, start + size)
        kept_to = stop if stop == length else stop - margin
        yield slice(start, stop), slice(done - start, kept_to - start)
        done = kept_to
