"""Run an exported encoder over words, with ONNX Runtime on one thread."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from scipy.special import softmax
from tokenizers import Tokenizer

from inference.pieces import Cutter, windows
from inference.store import DESCRIPTION, EMBEDDINGS, FLOAT_GRAPH, GRAPH, HINT_ROWS, TOKENIZER, exported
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
        self._hints: Floats | None = np.load(folder / HINT_ROWS) if (folder / HINT_ROWS).exists() else None
        self.hinted = self._hints is not None  # It was fine-tuned here on mentions, so every tag but `O` is a place.
        self._cutter = Cutter(Tokenizer.from_file(str(folder / TOKENIZER)), description["window"])
        self._opening, self._closing = self._look_up(self._cutter.opening), self._look_up(self._cutter.closing)

        options = onnxruntime.SessionOptions()
        # The web server shares the machine, and a second thread would spin between posts.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        graph = folder / GRAPH if (folder / GRAPH).exists() else folder / FLOAT_GRAPH
        self._session = onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])

    def encode(self, words: Sequence[str], hints: Sequence[int] = ()) -> tuple[Floats, Floats]:
        """Return a row of `width` numbers and a row of tag probabilities for every word.

        Posts go through one at a time. Dynamic quantisation takes its scale from the whole input,
        so in a batch a post's suggestion would depend on its neighbours.
        """
        vectors = np.zeros((len(words), self.width), np.float32)
        tags = np.zeros((len(words), len(self.tags)), np.float32)
        ids, owners = self._cutter.cut(words)
        if not ids:
            return vectors, tags

        embeddings = self._look_up(ids)
        if self._hints is not None and hints:
            bits = np.array(hints)[owners, None] >> np.arange(len(self._hints)) & 1
            embeddings += bits.astype(np.float32) @ self._hints
        outputs = self._cover(embeddings)
        # A word that the tokenizer drops, such as a control character, keeps its zeros.
        present, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
        vectors[present] = np.add.reduceat(outputs[0], firsts) / counts[:, None]
        if self.tags:
            tags[present] = softmax(outputs[1][firsts], axis=1)
        return vectors, tags

    def embed(self, text: str) -> tuple[Floats, Floats]:
        """Return the mean of the text's vectors, and of its tag scores before any softmax."""
        ids, _ = self._cutter.cut([text])
        scores = np.zeros(len(self.tags), np.float32)
        if not ids:
            return np.zeros(self.width, np.float32), scores
        means = [output.mean(axis=0) for output in self._cover(self._look_up(ids))]
        return means[0], means[1] if self.tags else scores

    def _look_up(self, ids: list[int]) -> Floats:
        return self._embeddings[ids].astype(np.float32)

    def _cover(self, embeddings: Floats) -> list[Floats]:
        parts = windows(len(embeddings), self._cutter.window)
        kept = [[output[keep] for output in self._run(embeddings[window])] for window, keep in parts]
        return [np.concatenate(parts) for parts in zip(*kept, strict=True)]

    def _run(self, embeddings: Floats) -> list[Floats]:
        framed = np.concatenate([self._opening, embeddings, self._closing])
        outputs = self._session.run(None, {"embeddings": framed[None]})
        return [output[0, len(self._opening) :][: len(embeddings)] for output in outputs]
