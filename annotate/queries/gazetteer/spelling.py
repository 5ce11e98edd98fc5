"""Turns names into the keys that they are filed under. A key has no spaces, so a hashtag needs no splitting.

Stored keys go stale when these rules change: raise `builtin.LAYOUT`, and load a project's places again.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from annotate.folding import fold
from annotate.formats.places.entries import MAX_NAME, Entry
from annotate.queries.gazetteer.vocabulary import (
    ABBREVIATIONS,
    AFTER_A_NAME,
    ARTICLES,
    BEFORE_A_NAME,
    GENERIC,
    HAN_ENDINGS,
)

# Letters that Unicode does not decompose, Persian and Urdu forms of Arabic ones, and marks that are typed or not.
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "ی": "ي", "ک": "ك", "ہ": "ه"}
    | {"ھ": "ه", "ٱ": "ا"}
    | dict(zip("٠١٢٣٤٥٦٧٨٩", "0123456789", strict=True))
    | dict.fromkeys("ʻʼʽʾʿ‘ء", "")
)
_ELIDED = re.compile(r"\b([ld])['’]")
_APOSTROPHES = re.compile("['’`]")
_WORD = re.compile(r"[^\W_]+")
_DIGRAPHS = re.compile("ph|[cdgkst]h|ck|dj|x|c(?=[eiy])")
_SPELT = {"ph": "f", "ch": "s", "sh": "s", "dh": "d", "gh": "j", "kh": "k", "th": "t", "ck": "k", "dj": "j", "x": "ks"}
_CONSONANTS = {"b": "bpبپ", "t": "tتطث", "j": "jgجغگ", "k": "kqcكقخ", "d": "dدضذظ", "r": "rر", "s": "sسصشچ"}
_CONSONANTS |= {"z": "zز", "f": "fvفڤ", "l": "lل", "m": "mم", "n": "nن"}
_SOFT = {"a": "اع", "i": "eyي", "u": "owو", "h": "هح"}
_SOUNDS = str.maketrans({letter: sound for sound, letters in (_CONSONANTS | _SOFT).items() for letter in letters})
_VOWELS = str.maketrans("", "", "".join(_SOFT))
_DOUBLED = re.compile(r"(.)(?=\1)")
_SHORTEST_TAIL = 4


class Form(IntEnum):
    """How a key comes from a place's names, the most telling first."""

    MAIN = 0
    OTHER = 1
    BARE = 2  # Without articles and generic words: "Harris" for Harris County.
    CODE = 3
    TAIL = 4  # From a later word on: "Kashmir" for Azad Kashmir.
    SPELLING = 5  # From a post.


def split_words(text: str) -> list[str]:
    folded = fold(text)
    if not folded.isascii():
        folded = folded.translate(_LETTERS)
    if folded.isalpha():
        return [folded]
    return _WORD.findall(_APOSTROPHES.sub("", _ELIDED.sub(r"\1 ", folded)))


def spell_out(words: list[str]) -> list[str]:
    """ "St" is a saint before a name and a street after one. Initials, such as N.C., stay as they are."""
    if len(words) < 2 or max(map(len, words)) == 1:
        return words
    spelt = [ABBREVIATIONS.get(word, word) for word in words]
    spelt[0] = BEFORE_A_NAME.get(spelt[0], spelt[0])
    spelt[-1] = AFTER_A_NAME.get(spelt[-1], spelt[-1])
    return ["saint" if word == "st" else word for word in spelt]


def bare(words: Sequence[str]) -> tuple[list[str], frozenset[str]]:
    """The words that name, and the types that the others point to. A name of only generic words stays whole."""
    if len(words) == 1 and words[0].endswith(HAN_ENDINGS):
        ending = next(ending for ending in HAN_ENDINGS if words[0].endswith(ending))
        if len(words[0]) - len(ending) > 1:
            return [words[0].removesuffix(ending)], GENERIC[ending]
    plain = [word[2:] if word.startswith("ال") and len(word) > 3 else word for word in words]
    kept = [word for word in plain if word not in GENERIC and word not in ARTICLES]
    if not kept:
        return plain, frozenset()
    return kept, next((GENERIC[word] for word in plain if word in GENERIC), frozenset())


def sound_of(key: str) -> str:
    """The consonants, coarsely. Transliterations of a name share them, with each other and with the Arabic."""
    return _DOUBLED.sub("", voice_of(key).translate(_VOWELS))


def voice_of(key: str) -> str:
    """The same with its vowels, which tell apart the many names of one sound."""
    if key.isascii():
        key = _DIGRAPHS.sub(lambda found: _SPELT.get(found[0], "s"), key)
    return key.translate(_SOUNDS)


def keys_of(entry: Entry) -> dict[str, Form]:
    keys: dict[str, Form] = {}
    for key, form in _keys(entry):
        if key and form < keys.get(key, len(Form)):
            keys[key] = form
    return keys


def _keys(entry: Entry) -> Iterator[tuple[str, Form]]:
    main = entry.place["name"]
    # The many other names of towns would double the index with tails that are seldom asked for.
    all_tails = entry.place["type"] != "CITY"
    for name in dict.fromkeys([main, *entry.names]):
        words = spell_out(split_words(name[:MAX_NAME]))
        yield "".join(words), Form.MAIN if name == main else Form.OTHER
        if len(words) == 1 and name.isascii():
            continue
        kept = bare(words)[0]
        yield "".join(kept), Form.BARE
        if all_tails or name == main:
            tails = ("".join(kept[start:]) for start in range(1, min(len(kept), 5)))
            yield from ((tail, Form.TAIL) for tail in tails if len(tail) >= _SHORTEST_TAIL)
    for code in entry.codes:
        yield "".join(split_words(code[:MAX_NAME])), Form.CODE
    for spelling in entry.spellings:
        yield "".join(spell_out(split_words(spelling[:MAX_NAME]))), Form.SPELLING
