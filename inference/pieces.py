"""Cuts words into a model's tokens, and long texts into windows, in the same way for training and for serving."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from tokenizers import Tokenizer

_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class Cutter:
    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._space = tokenizer.token_to_id("▁")
        framed = tokenizer.encode("a")
        first, last = np.flatnonzero(np.equal(framed.special_tokens_mask, 0))[[0, -1]]
        self.opening: list[int] = framed.ids[:first]
        self.closing: list[int] = framed.ids[last + 1 :]
        self.window = window - len(self.opening) - len(self.closing)

    def cut(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The tokens, and the position of each one's word."""
        pieces = self._tokenizer.encode(list(words), is_pretokenized=True, add_special_tokens=False)
        # SentencePiece puts a token for a space before each word, but Chinese is written, and was learned, without any.
        kept = [
            (token, word)
            for token, word in zip(pieces.ids, pieces.word_ids, strict=True)
            if word is not None and (token != self._space or not _CHARACTER.fullmatch(words[word]))
        ]
        return [token for token, _ in kept], [word for _, word in kept]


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
