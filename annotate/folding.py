"""Reduces text to a form in which spellings of the same thing are equal."""

import hashlib
import unicodedata
from collections.abc import Iterable

import regex

_MARKS = regex.compile(r"[\p{Mn}\p{Cf}\N{ARABIC TATWEEL}]+")
_RETWEETED = regex.compile(r"\W*rt\b")
_ADDRESSES = regex.compile(r"@\w+|https?://\S*")
_NO_LETTERS = regex.compile(r"[\W_]+")
_ASCII_NO_LETTERS = bytes(code for code in range(128) if _NO_LETTERS.match(chr(code)))
# A retweet is cut at 140 characters, which leaves a little more than this many letters.
_FINGERPRINT_LETTERS = 80


def fold(text: str) -> str:
    """Drops letter case, accents and Arabic spelling variants."""
    if text.isascii():
        return text.lower()
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return plain.replace("ى", "ي").replace("ة", "ه")


def fingerprint(folded: str) -> int:
    """A 64-bit number that a folded post shares with its retweets and copies."""
    words = folded[found.end() :] if (found := _RETWEETED.match(folded)) else folded
    # The patterns are slow, so they are given only what there is no quicker way to take out.
    if "@" in words or "://" in words:
        words = _ADDRESSES.sub("", words)
    words = words.encode(errors="ignore").translate(None, _ASCII_NO_LETTERS).decode()
    start = words[:_FINGERPRINT_LETTERS]
    return _digest(start if start.isascii() else _NO_LETTERS.sub("", words)[:_FINGERPRINT_LETTERS])


def media_fingerprint(of_words: int, digests: Iterable[str]) -> int:
    """A 64-bit number that posts share if they have the same words, and the same pictures and clips."""
    return _digest(" ".join([str(of_words), *sorted(digests)]))


def name_fingerprint(event_id: int, name: str) -> int:
    """A 64-bit number that an event's mentions of a folded name share, whether or not its words are run together."""
    return _digest(f"{event_id}:{name.replace(' ', '')}")


def _digest(content: str) -> int:
    return int.from_bytes(hashlib.blake2b(content.encode(), digest_size=8).digest(), signed=True)
