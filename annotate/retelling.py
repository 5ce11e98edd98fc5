"""Translates stored text for its reader.

Job progress, import reports, reasons and the audit log are stored in English, so that exports and commands never
depend on who caused them. A stored sentence is traced back to the catalogue's message that it was filled from.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import polib
from django.conf import settings
from django.utils.translation import get_language, gettext, ngettext, to_locale

PLACEHOLDER = re.compile(r"\{(\w+)([!:][^{}]*)?\}")
# These hold a message of their own. Any other holds a number, a name or a quotation, which stays as it is.
_NESTED = frozenset({"advice", "cause", "noun", "nouns", "refusal", "role", "what", "when", "until", "why", "title"})
_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_LONGEST = 2000


class _Message(NamedTuple):
    pattern: re.Pattern[str]
    wording: str  # The longest stretch between its placeholders.
    singular: str
    plural: str


def retold(text: str) -> str:
    """The text in the active language. What the catalogue lacks stays in English."""
    messages = _messages(get_language() or settings.LANGUAGE_CODE)
    return _retold(text, messages) if messages and len(text) <= _LONGEST else text


def _retold(text: str, messages: list[_Message]) -> str:
    if whole := _translated(text, messages):
        return whole
    for gap in _SENTENCE_END.finditer(text):
        if first := _translated(text[: gap.start()], messages):
            return first + gap[0] + _retold(text[gap.end() :], messages)
    return text


def _translated(text: str, messages: list[_Message]) -> str:
    if (exact := gettext(text)) != text:
        return exact
    for message in messages:
        if message.wording in text and (found := message.pattern.fullmatch(text)):
            break
    else:
        return ""
    parts = {name: _retold(part, messages) if name in _NESTED else part for name, part in found.groupdict().items()}
    if message.plural:
        count = int(parts.get("count", "1").replace(",", ""))
        parts.setdefault("count", "1")
        translation = ngettext(message.singular, message.plural, count)
    else:
        translation = gettext(message.singular)
    if any(name not in parts for name, __ in PLACEHOLDER.findall(translation)):
        return ""
    return PLACEHOLDER.sub(lambda placeholder: parts[placeholder[1]], translation)


@cache
def _messages(language: str) -> list[_Message]:
    """Those with placeholders, the wordiest first, since it is the likeliest source of a text that fits several."""
    found = [
        (
            len(words),
            _Message(_pattern(form), max(PLACEHOLDER.split(form)[::3], key=len), each.msgid, each.msgid_plural),
        )
        for folder in settings.LOCALE_PATHS
        for path in Path(folder, to_locale(language)).glob("LC_MESSAGES/django.mo")
        for each in polib.mofile(str(path))
        for form in (each.msgid, each.msgid_plural)
        # One such as “{low} to {high}” would fit text that it never made.
        if (words := PLACEHOLDER.sub("", form)) != form and (len(words.split()) > 1 or not form.startswith("{"))
    ]
    return [message for __, message in sorted(found, key=lambda pair: -pair[0])]


def _pattern(form: str) -> re.Pattern[str]:
    pieces = PLACEHOLDER.split(form)
    pattern, seen = re.escape(pieces[0]), set()
    for at in range(1, len(pieces), 3):
        name, spec, after = pieces[at : at + 3]
        holds = r"\d[\d,]*" if name == "count" else r"[-+\d.,%]+?" if re.search(r"[,fg%]$", spec or "") else ".*?"
        part = (f"(?P={name})" if name in seen else f"(?P<{name}>{holds})") + re.escape(after)
        # Atomic but for the last, so that quoted text cannot make the search go back and forth.
        pattern += f"(?>{part})" if at + 3 < len(pieces) else part
        seen.add(name)
    return re.compile(pattern, re.DOTALL)
