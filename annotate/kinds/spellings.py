"""Finds a project's label by however a file spells it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, count

import regex

from annotate.errors import Refused
from annotate.folding import fold
from annotate.kinds.base import Label
from annotate.wording import gettext as _

# A minus sign and a decimal point tell numbers apart.
_SEPARATORS = regex.compile(r"[\s_]+|(?<=\S)\s*\p{Pd}")
_WHOLE_NUMBER = regex.compile(r"(-?\d+)\.0+")
# What CrisisLex, HumAID, data frames and spreadsheets write where nobody gave a label.
_NO_LABEL = ("", "-", "na", "n/a", "#n/a", "nan", "null", "notlabeled", "notlabelled", "notapplicable")
_UNJUDGED = ("unlabeled", "unlabelled", "dontknowcantjudge")

MAX_CODE = MAX_NAME = 60
COMMAND_KEYS = "bfgsuxz"  # Taken by the editors.
CODE = regex.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{MAX_CODE - 1}}}")
_KEYS = [key for key in "1234567890qwertyuiopasdfghjklzxcvbnm" if key not in COMMAND_KEYS]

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
    meant = (word for alias, words in (aliases or {}).items() if spelling(alias) == written for word in words)
    for word in chain([written], map(spelling, meant)):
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
    raise Refused(
        _("Unknown label “{value}”. This project has: {labels}.").format(
            value=value, labels=", ".join(label["code"] for label in labels)
        )
    )


def new_label(name: str, others: Sequence[Label]) -> Label:
    """A label of this name, with a free key. Its code is the name, as nearly as a code can be."""
    name = name.strip()
    plain = name if CODE.fullmatch(name) else regex.sub(r"\W+", "_", fold(name)).strip("_")[:MAX_CODE]
    # "-1" must not take the code of "1".
    fits = CODE.fullmatch(plain) and (not plain.isdigit() or plain == name)
    codes = chain([plain] if fits else [], (f"label_{number}" for number in count(len(others) + 1)))
    taken = {label["key"] for label in others}
    return Label(
        code=next(code for code in codes if not find_code(code, others)),
        name=name,
        key=next((key for key in _KEYS if key not in taken), ""),
    )
