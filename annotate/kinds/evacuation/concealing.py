"""Masks an author's posts. No answer holds offsets into them, so more can go than `privacy.mask` takes."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from annotate.privacy import mask

# A link leads to the account that posted it, and often holds a post's id.
_LINK = re.compile(
    r"(?:https?://|\bwww\.)[!-~]+|(?<![\w.-])(?:[a-z\d-]{1,40}\.){1,3}[a-z]{2,6}/(?=[\w#])[!-~]+", re.IGNORECASE
)
_MASKED_HANDLE = re.compile(r"(?<!0)[@＠]0+(?:[.-]0+)*(?!\w)")  # Its length would be a clue.
_WORD = re.compile(r"\w+", re.ASCII)
_NAME_FIELD = re.compile(r"(?:user|author|from)?[\W_]*(?:(?:screen|user|display|nick)?[\W_]*name|handle|acct)", re.I)
_NO_PLAIN_WORD = re.compile(r"_|[a-z][A-Z\d]|[A-Z]\d")
_SHORTEST = 3
_SHORTEST_NUMBER = 6


def own_names(handle: str, fields: Mapping[str, Any]) -> set[str]:
    """What an author is called, by the other fields of one of their posts too."""
    nested = (fields[name] for name in ("user", "author", "account") if isinstance(fields.get(name), dict))
    named = (value for each in (fields, *nested) for name, value in each.items() if _NAME_FIELD.fullmatch(name))
    return {name.strip().lstrip("@") for name in (handle, *named) if isinstance(name, str)}


def likely_handles(texts: Iterable[str]) -> set[str]:
    """Words that could be someone's handle without its @, and are no ordinary word."""
    return set(filter(_NO_PLAIN_WORD.search, {word for text in texts for word in _WORD.findall(text)}))


def concealed(texts: Iterable[str], names: Collection[str]) -> list[str]:
    """Without links, handles, contacts, exact positions, or these names wherever they stand."""
    telling = [name for name in names if len(name) >= (_SHORTEST_NUMBER if name.isdigit() else _SHORTEST)]
    words = {name.lower() for name in telling if _WORD.fullmatch(name)}
    others = sorted((name for name in telling if not _WORD.fullmatch(name)), key=len, reverse=True)
    phrases = re.compile("|".join(map(re.escape, others)), re.IGNORECASE)

    def conceal(text: str) -> str:
        text = mask(_LINK.sub("[link]", text) if "/" in text or "www." in text else text)
        text = _MASKED_HANDLE.sub("@someone", text)
        if others:
            text = phrases.sub("[name]", text)
        if words.isdisjoint(_WORD.findall(text.lower())):
            return text
        return _WORD.sub(lambda word: "[name]" if word[0].lower() in words else word[0], text)

    return [conceal(text) for text in texts]
