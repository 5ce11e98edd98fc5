"""The ways to read what someone wrote or typed, as keys to look up."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

import regex

from annotate.formats.places.entries import MAX_NAME
from annotate.queries.gazetteer.spelling import bare, spell_out, split_words
from annotate.queries.gazetteer.vocabulary import ARABIC_PREFIXES, ASIDES, GENERIC

_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\d)")
_POSSESSIVE = re.compile(r"['’`ʼ]s\b", re.IGNORECASE)
_ARABIC = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
_MOST_WORDS = 8
_LONGEST_EDITED = 32


class Reading(NamedTuple):
    key: str
    weight: float  # 1 for the text as it stands; less for each liberty taken.
    types: frozenset[str] = frozenset()  # What a dropped word, such as "county", said the place is.
    rest: str = ""  # What was left out. It may say where the place is, as in "Paris, Texas".
    whole: bool = True  # Whether it stands for the whole text, and so is worth completing and correcting.


def name_key(text: str) -> str:
    """Equal for mentions that are the same name: "#NewBern", "new bern" and "New Bern's"."""
    return "".join(_words(_POSSESSIVE.sub("", text))) or text.strip()


def readings(text: str) -> list[Reading]:
    """The weightiest first."""
    best: dict[str, Reading] = {}
    for reading in sorted(_readings(text[:MAX_NAME]), key=lambda reading: -reading.weight):
        if reading.key:
            best.setdefault(reading.key, reading)
    return list(best.values())


def is_han(key: str) -> bool:
    return "\u3400" <= key[:1] <= "\u9fff"


def slips(key: str) -> set[str]:
    """Every key one slip of the finger away. Looking these up costs the same however many places there are."""
    if not 4 <= len(key) <= _LONGEST_EDITED:
        return set()
    letters = ascii_lowercase if key.isascii() else _ARABIC if key[0] in _ARABIC else "".join(set(key))
    cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    found = {left + right[1:] for left, right in cuts}
    found |= {left + right[1] + right[0] + right[2:] for left, right in cuts[:-2]}
    found |= {left + letter + right[skip:] for left, right in cuts for letter in letters for skip in (0, 1)}
    return found - {key}


def _words(text: str) -> list[str]:
    return spell_out(split_words(_HUMP.sub(" ", text)))


def _readings(text: str) -> Iterator[Reading]:
    words = _words(text)
    if not words:
        return
    yield Reading("".join(words), 1)
    yield Reading("".join(split_words(text)), 0.99)  # "St" may be the start of a word that is still being typed.
    variants = [(words, 1.0), (_words(_POSSESSIVE.sub("", text)), 0.98)]
    variants += [([first, *words[1:]], 0.94) for first in _without_prefix(words[0])]
    for variant, weight in variants:
        yield Reading("".join(variant), weight)
        kept, types = bare(variant)
        yield Reading("".join(kept), weight * 0.97, types)
        named, types = bare([word for word in variant if word not in ASIDES])
        yield Reading("".join(named), weight * 0.85, types)
    yield from _parts(variants[1][0][:_MOST_WORDS])


def _without_prefix(word: str) -> Iterator[str]:
    for prefix in ARABIC_PREFIXES:
        if word.startswith(prefix) and len(stem := word.removeprefix(prefix)) > 1:
            yield stem
            if prefix.endswith("ل") and stem.startswith("ل"):  # ل and ال are written لل.
                yield f"ا{stem}"


def _parts(words: list[str]) -> Iterator[Reading]:
    """Runs of words; or, where nothing shows the words, the text's beginnings and ends."""
    key = "".join(words)
    pieces, shortest = (words, 3) if len(words) > 1 else (list(key[:_LONGEST_EDITED]), 4)
    if is_han(key):
        shortest = 2
    for start in range(len(pieces)):
        for stop in range(start + 1, len(pieces) + 1):
            part, rest = "".join(pieces[start:stop]), "".join(pieces[:start] + pieces[stop:])
            inside = start > 0 and stop < len(pieces) and len(words) == 1 and not is_han(key)
            if len(part) < shortest or not rest or inside or part in GENERIC or part in ASIDES:
                continue
            if rest in GENERIC or rest in ASIDES or rest == "prayfor":
                yield Reading(part, 0.85, GENERIC.get(rest, frozenset()), rest, whole=False)
            else:
                weight = 0.35 + 0.4 * len(part) / len(key)
                yield Reading(part, weight, rest=rest, whole=False)
                if len(words) > 1:
                    for stem in _without_prefix(part):
                        yield Reading(stem, weight * 0.94, rest=rest, whole=False)
