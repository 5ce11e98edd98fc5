"""Cuts a post into English words and Chinese characters, in the form in which a lexicon holds them."""

import re
from functools import lru_cache
from typing import NamedTuple

HAN = "\u3400-\u9fff"
_TOKEN = re.compile(
    rf"https?://[!-~]+|@[^\W{HAN}]+|\d+(?:[.,]\d+)*|[{HAN}]|[^\W\d_{HAN}]+(?:['’][a-zA-Z]+)?"
    rf"|(?P<nothing>(?<=\w)-(?=\w)|#(?=[a-zA-Z])|[\"“”_])|\n|(?<=[{HAN}])\s(?![ \t]*\d)|\S"
)
_SIMPLIFIED = str.maketrans(
    "沒無縫傷毀壞嚴損斷難輕細搖動劇強覺員見發現開傾暈壓閉牆體築樓場墊災與這還會說們對幾處點驚嚇’",
    "没无缝伤毁坏严损断难轻细摇动剧强觉员见发现开倾晕压闭墙体筑楼场垫灾与这还会说们对几处点惊吓'",
)
_IRREGULAR = {
    **{"felt": "feel", "fell": "fall", "fallen": "fall", "shook": "shake", "shaken": "shake", "woke": "wake"},
    **{"woken": "wake", "broke": "break", "broken": "break", "died": "die", "dies": "die", "dying": "die"},
    **{"slept": "sleep", "ran": "run", "fled": "flee", "swung": "swing", "thrown": "throw", "people": "person"},
    **dict.fromkeys(["is", "are", "was", "were", "been"], "be"),
}
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ly)$")
_DOUBLED = re.compile(r"([bdgmnpt])\1$")


class Token(NamedTuple):
    word: str
    stem: str
    start: int
    end: int


def tokens_of(text: str) -> list[Token]:
    """Punctuation is kept, since it ends a phrase and a negation. So is a space between Chinese clauses."""
    return [
        Token(*_forms(found[0]), *found.span())
        for found in _TOKEN.finditer(text)
        if not found.lastgroup and found[0] != "的"  # 轻微的裂缝 is 轻微裂缝.
    ]


@lru_cache(maxsize=50_000)
def _forms(written: str) -> tuple[str, str]:
    """Only inflections are removed: a Porter stemmer would read "several" as "severe"."""
    word = written.casefold().translate(_SIMPLIFIED)
    stem = _IRREGULAR.get(word, word.removesuffix("'s"))
    if len(stem) > 3 and stem.isascii():
        stem = stem[:-1] if stem[-1] == "s" and stem[-2] != "s" else stem
        stem = _DOUBLED.sub(r"\1", _ENDING.sub("", stem)).removesuffix("e")
        stem = stem[:-1] + "i" if stem.endswith("y") else stem
    return word, stem
