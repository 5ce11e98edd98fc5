"""A post as an encoder reads it: its words, and hints at what their tokens do not show."""

from collections.abc import Sequence
from typing import NamedTuple

from learning.mentions.designators import designated_type
from learning.mentions.place_names import Listed, Match, find_names, look_up
from learning.mentions.words import Role, Word, split_words

FAMOUS = Listed.CONTINENT | Listed.COUNTRY | Listed.TERRITORY | Listed.STATE

_PREPOSITIONS = "بول"
_WELL_KNOWN = FAMOUS | Listed.LARGE_CITY
_HASHTAG_BITS = {Role.WHOLE_HASHTAG: 1, Role.HASHTAG_START: 2, Role.HASHTAG_MIDDLE: 4, Role.HASHTAG_END: 8}


class Reading(NamedTuple):
    text: str
    words: list[Word]
    names: list[Match]

    @classmethod
    def of(cls, text: str) -> "Reading":
        words = [part for word in split_words(text) if word.role != Role.ADDRESS for part in _unprefixed(word)]
        return cls(text, words, list(find_names([word.text for word in words])))

    def recased(self) -> list[str]:
        """Taggers learn from news, where `#florida` and `FLORIDA` are written `Florida`."""
        words = self.words
        texts = [w.text.title() if w.text.isupper() and len(w.text) > len("NASA") else w.text for w in words]
        for name in self.names:
            for index in range(name.first, name.stop):
                known = name.listed & FAMOUS or (
                    words[index].role == Role.WHOLE_HASHTAG and name.listed & Listed.LARGE_CITY
                )
                if known and texts[index].islower():
                    texts[index] = texts[index].title()
        return texts

    def hints(self) -> list[int]:
        """Bits for each word's case, hashtag, spacing and name lists. Stored models rely on their order."""
        listed, continues = [0] * len(self.words), [False] * len(self.words)
        for name in self.names:
            for index in range(name.first, name.stop):
                listed[index], continues[index] = name.listed.value, index > name.first
        hints, end = [], 0
        for word, lists, later in zip(self.words, listed, continues, strict=True):
            gap, end = self.text[end : word.start], word.end
            text = word.text
            hints.append(
                text[0].islower()
                | text[0].isupper() << 1
                | (text.isupper() and len(text) > 1) << 2
                | (not gap) << 3
                | ("\n" in gap) << 4
                | ("@" in gap) << 5
                | (designated_type(text) is not None) << 6
                | (bool(lists) and not later) << 7
                | later << 8
                | _HASHTAG_BITS.get(word.role, 0) << 9
                | lists << 13
            )
        return hints


def covered(words: Sequence[Word], start: int, end: int) -> range:
    """The words that a span touches."""
    return range(sum(word.end <= start for word in words), sum(word.start < end for word in words))


def _unprefixed(word: Word) -> list[Word]:
    """Parts `ب` from `ببيروت`, so that the name is recognised. Labels teach whether a mention includes it."""
    letter, rest = word.text[0], word.text[1:]
    if letter not in _PREPOSITIONS or word.role != Role.PLAIN or look_up(word.text) or not look_up(rest) & _WELL_KNOWN:
        return [word]
    return [Word(word.start, word.start + 1, letter, word.role), Word(word.start + 1, word.end, rest, word.role)]
