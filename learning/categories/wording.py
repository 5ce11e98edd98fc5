"""A post's text as the classifier reads it: whole, or without its place names, hashtags and stop words."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise

from learning.mentions.place_names import find_names
from learning.mentions.words import Role, Word, split_words

LONGEST = 4000  # Characters read of one text.

_STEM = 5
_HASHTAG = {Role.WHOLE_HASHTAG, Role.HASHTAG_START, Role.HASHTAG_MIDDLE, Role.HASHTAG_END}
_WEIBO_TOPIC = re.compile(r"[#＃](?=[^#＃\s]{0,40}[\u3400-\u9fff])[^#＃\s]{1,40}[#＃]")
_NUMBER = re.compile(r"\d+")
# Function words only. The published lists also hold "fire", "help", "need", "no" and the 地 of 地震.
_STOP_WORDS = frozenset(
    """
    a an the and or but if so as of at by for from in into on to with about than then that this these those there
    i me my we us our you your he him his she her it its they them their who which what
    am is are was were be been being do does did has have had will would just very also s t
    في من على إلى الى عن مع أن ان إن أو او ثم و هذا هذه ذلك تلك التي الذي الذين هو هي هم نحن أنا انا كان كانت قد يا
    的 了 吗 呢 吧 啊 呀 哦 嘛 着 是 在 也 就 都 我 你 他 她 它 们 这 那
    """.split()  # noqa: SIM905
)


def read_words(text: str, *, cleaned: bool = False) -> list[Word]:
    text = html.unescape(text[:LONGEST])  # Twitter's files escape `&`, `<` and `>`.
    if not cleaned:
        return split_words(text)
    words = split_words(_WEIBO_TOPIC.sub(" ", text))
    places = {
        index
        for first, stop, _ in find_names([word.text for word in words])
        if not words[first].text.islower()  # Many towns share a name with an ordinary word.
        for index in range(first, stop)
    }
    return [
        word
        for index, word in enumerate(words)
        if index not in places and word.role not in _HASHTAG and word.text.casefold() not in _STOP_WORDS
    ]


def spoken(words: Sequence[Word]) -> str:
    """What an encoder is given: hashtags as words, and no links or handles, which it would spell out in pieces."""
    parts: list[str] = []
    end = -1
    for word in words:
        if word.role is not Role.ADDRESS and word.text != "RT":
            parts.append(word.text if word.start == end and word.role not in _HASHTAG else f" {word.text}")
            end = word.end
    return "".join(parts).lstrip(" :")


def grams(words: Sequence[Word]) -> list[str]:
    """The distinct words, pairs of words and stems. All links are alike, as are all handles and all numbers."""
    names = [
        f"<{word.text[0] == '@'}>" if word.role is Role.ADDRESS else _NUMBER.sub("0", word.text.casefold())
        for word in words
    ]
    stems = [f"{name[:_STEM]}~" for name in names if len(name) >= _STEM - 1]
    return list(dict.fromkeys([*names, *map(" ".join, pairwise(names)), *stems]))
