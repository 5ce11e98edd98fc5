"""Finds a project's label by however a file spells it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import regex

from annotate.errors import Refused
from annotate.folding import fold
from annotate.kinds.base import Label

# A minus sign and a decimal point tell numbers apart.
_SEPARATORS = regex.compile(r"[\s_]+|(?<=\S)\s*\p{Pd}")
_WHOLE_NUMBER = regex.compile(r"(-?\d+)\.0+")
# What CrisisLex, HumAID, data frames and spreadsheets write where nobody gave a label.
_NO_LABEL = ("", "-", "na", "n/a", "#n/a", "nan", "null", "notlabeled", "notlabelled", "notapplicable")
_UNJUDGED = ("unlabeled", "unlabelled", "dontknowcantjudge")

Aliases = Mapping[str, Sequence[str]]  # Another corpus's class -> the labels that it means. The first present counts.


@lru_cache(maxsize=4096)
def spelling(word: str) -> str:
    """Equal for `Not informative`, `not_informative` and `NOT-INFORMATIVE`, and for `1` and `1.0`."""
    plain = _SEPARATORS.sub("", fold(word))
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(plain)) else plain


def is_blank(value: object) -> bool:
    return value is None or spelling(str(value)) in (*_NO_LABEL, *_UNJUDGED)


def find_code(value: object, labels: Sequence[Label], aliases: Aliases | None = None) -> str | None:
    """The code of the label that has this code or name, or that this alias stands for."""
    written = spelling(str(value))
    meanings = [
        spelling(word) for alias, words in (aliases or {}).items() if spelling(alias) == written for word in words
    ]
    for word in (written, *meanings):
        for label in labels:
            if word in (spelling(label["code"]), spelling(label["name"])):
                return label["code"]
    return None


def code_of(value: object, labels: Sequence[Label], aliases: Aliases | None = None) -> str | None:
    """None for a cell that says that there is no label. An unknown label is refused."""
    if value is not None and (code := find_code(value, labels, aliases)):
        return code
    if is_blank(value):
        return None
    raise Refused(f"Unknown label “{value}”. This project has: {', '.join(label['code'] for label in labels)}.")
