"""Cut a post into the smallest pieces that a suggested mention can start or end on."""

from dataclasses import dataclass
from enum import IntEnum

import regex


class Role(IntEnum):
    """What a word is part of."""

    PLAIN = 0
    WHOLE_HASHTAG = 1
    HASHTAG_START = 2
    HASHTAG_MIDDLE = 3
    HASHTAG_END = 4
    PUNCTUATION = 5
    ADDRESS = 6  # a URL, handle or e-mail address, which never holds a mention


@dataclass(frozen=True, slots=True)
class Word:
    """A piece of a post, with offsets in code points."""

    start: int
    end: int
    text: str
    role: Role


_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"""
    (?P<address>
        (?i:https?://|www\.|pic\.twitter\.com/|t\.co/)[^\s\p{{Han}}，。；！？]*
      | [A-Za-z0-9][A-Za-z0-9._+\-]{{0,63}}@[A-Za-z0-9\-]+(?:\.[A-Za-z0-9\-]+)*\.[a-z]{{2,}}
      | [@＠](?:[A-Za-z0-9_]+(?:@[A-Za-z0-9.\-]+)?|[\w\-]{{1,30}})
    )
    | [\#＃](?P<hashtag>(?:{_LETTER}|_)+)
    | (?P<plain>{_UNSPACED}|[[\p{{L}}\p{{N}}]--{_UNSPACED}]{_LETTER}*)
    | (?P<punctuation>[^\s_\#＃\p{{M}}\p{{C}}])
    """,
    regex.VERBOSE | regex.VERSION1,
)
_HASHTAG_PART = regex.compile(r"(?:Mc)?\p{Lu}[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|\p{N}+|[^_\p{Lu}\p{N}]+|[^_]")


def split_words(text: str) -> list[Word]:
    """Return words, punctuation marks, Chinese characters and the parts of hashtags, in order."""
    words = []
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "hashtag":
            parts = list(_HASHTAG_PART.finditer(text, *match.span("hashtag")))
            for index, part in enumerate(parts):
                words.append(Word(*part.span(), part[0], _hashtag_role(index, len(parts))))
        else:
            words.append(Word(*match.span(), match[0], Role[str(match.lastgroup).upper()]))
    return words


def _hashtag_role(index: int, count: int) -> Role:
    if count == 1:
        return Role.WHOLE_HASHTAG
    if index == 0:
        return Role.HASHTAG_START
    return Role.HASHTAG_END if index == count - 1 else Role.HASHTAG_MIDDLE
