"""A post as an encoder reads it: its words, and hints at what their tokens do not show."""

from collections.abc import Sequence
from typing import NamedTuple

from learning.mentions.designators import designated_type
from learning.mentions.place_names import Listed, Match, find_names, look_up
from learning.mentions.words import Role, Word, split_words

FAMOUS = Listed.CONTINENT | Listed.COUNTRY | Listed.TERRITORY | Listed.STATE

_PREPOSITIONS = "بول"
_WELL_KNOWN = FAMOUS | Listed.LARGE_CITY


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
            marks = (
                word.text[0].islower(),
                word.text[0].isupper(),
                word.text.isupper() and len(word.text) > 1,
                not gap,
                "\n" in gap,
                "@" in gap,
                designated_type(word.text) is not None,
                bool(lists) and not later,
                later,
                *(word.role == role for role in _HASHTAG_ROLES),
            )
            hints.append(lists << len(marks) | sum(mark << bit for bit, mark in enumerate(marks)))
        return hints


_HASHTAG_ROLES = (Role.WHOLE_HASHTAG, Role.HASHTAG_START, Role.HASHTAG_MIDDLE, Role.HASHTAG_END)


def covered(words: Sequence[Word], start: int, end: int) -> range:
    """The words that a span touches."""
    return range(sum(word.end <= start for word in words), sum(word.start < end for word in words))


def _unprefixed(word: Word) -> list[Word]:
    """Parts `ب` from `ببيروت`, so that the name is recognised. Labels teach whether a mention includes it."""
    letter, rest = word.text[0], word.text[1:]
    if letter not in _PREPOSITIONS or word.role != Role.PLAIN or look_up(word.text) or not look_up(rest) & _WELL_KNOWN:
        return [word]
    return [Word(word.start, word.start + 1, letter, word.role), Word(word.start + 1, word.end, rest, word.role)]
