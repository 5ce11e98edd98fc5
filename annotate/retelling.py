"""Translates stored text for its reader.

Job progress, import reports, reasons and the audit log are stored in English, so that exports and commands never
depend on who caused them. A stored sentence is traced back to the catalogue's message that it was filled from.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib
from django.conf import settings
from django.utils.translation import get_language, gettext, ngettext, to_locale

from learning.wording import gettext_noop

PLACEHOLDER = re.compile(r"\{(\w+)([!:][^{}]*)?\}")
# Placeholders of these names hold a message of their own, or a list with this between its entries.
# Any other holds a number, a name or a quotation, which stays as it is.
_NESTED = frozenset({"advice", "cause", "noun", "nouns", "refusal", "role", "until", "what", "when", "why"})
_LISTS = {"tally": gettext_noop(", "), "either": gettext_noop(" or ")}
_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_LONGEST = 2000
_MOST_TRIES = 60  # A report can quote a file that was made to look like messages inside messages.


class _Message(NamedTuple):
    pattern: re.Pattern[str]
    words: str  # All but its placeholders.
    clue: str  # The longest stretch between them.
    singular: str
    plural: str


def retold(text: str) -> str:
    """The text in the active language. What the catalogue lacks stays in English."""
    language = get_language() or settings.LANGUAGE_CODE
    if language == settings.LANGUAGE_CODE or len(text) > _LONGEST:
        return text
    return _Retelling(_messages(language)).sentences(text)


class _Retelling:
    def __init__(self, messages: list[_Message]) -> None:
        self._messages = messages
        self._tries = 0

    def sentences(self, text: str) -> str:
        if whole := self._message(text):
            return whole
        for end in _SENTENCE_END.finditer(text):
            if first := self._message(text[: end.start()]):
                return first + end[0] + self.sentences(text[end.end() :])
        return text

    def _message(self, text: str) -> str:
        """Empty if no one message made the text."""
        self._tries += 1
        if self._tries > _MOST_TRIES:
            return ""
        if (exact := gettext(text)) != text:
            return exact
        for message in self._messages:
            if message.clue in text and (found := message.pattern.fullmatch(text)):
                parts = {name: self._part(name, part) for name, part in found.groupdict().items()}
                known = [part != found[name] for name, part in parts.items() if name in _NESTED]
                # So short a message as “{name} is {role}” fits much that it never made, unless its parts are known.
                if len(message.words.split()) > 1 or all(known):
                    return _filled(message, parts)
        return ""

    def _part(self, name: str, part: str) -> str:
        if between := _LISTS.get(name):
            return gettext(between).join(map(self.sentences, part.split(between)))
        return self.sentences(part) if name in _NESTED else part


def _filled(message: _Message, parts: Mapping[str, str]) -> str:
    if message.plural:
        translation = ngettext(message.singular, message.plural, int(parts.get("count", "1").replace(",", "")))
    else:
        translation = gettext(message.singular)
    if any(name not in parts for name, __ in PLACEHOLDER.findall(translation)):
        return ""
    return PLACEHOLDER.sub(lambda placeholder: parts[placeholder[1]], translation)


@cache
def _messages(language: str) -> list[_Message]:
    """Those with placeholders, the wordiest first, since it is the likeliest source of a text that fits several."""
    found = [
        _Message(_pattern(form), "".join(stretches), max(stretches, key=len), entry.msgid, entry.msgid_plural)
        for folder in settings.LOCALE_PATHS
        for path in Path(folder, to_locale(language)).glob("LC_MESSAGES/django.mo")
        for entry in polib.mofile(str(path))
        for form in (entry.msgid, entry.msgid_plural)
        if len(stretches := PLACEHOLDER.split(form)[::3]) > 1 and _is_telling(form)
    ]
    return sorted(found, key=lambda message: -len(message.words))


def _is_telling(form: str) -> bool:
    """One such as “{low} to {high}” would fit text that it never made."""
    names = {name for name, __ in PLACEHOLDER.findall(form)}
    wordy = len(PLACEHOLDER.sub("", form).split()) > 1
    return wordy or form[0].isupper() or bool(names & {"count", *_NESTED})


def _pattern(form: str) -> re.Pattern[str]:
    pieces = PLACEHOLDER.split(form)
    pattern, seen = re.escape(pieces[0]), set()
    for at in range(1, len(pieces), 3):
        before, name, spec, after = pieces[at - 1 : at + 3]
        if name == "count":
            holds = r"\d[\d,]*"
        elif spec and spec[-1] in ",fg%":
            holds = r"[-+\d.,%]+"
        elif name in _NESTED or before.endswith(("“", "(")):
            holds = ".+?"
        else:
            holds = r"(?:(?!\. [A-Z“]).)*?"
        part = (f"(?P={name})" if name in seen else f"(?P<{name}>{holds})") + re.escape(after)
        # Atomic but for the last, so that quoted text cannot make the search go back and forth.
        pattern += f"(?>{part})" if at + 3 < len(pieces) else part
        seen.add(name)
    return re.compile(pattern, re.DOTALL)
