"""The messages that the source marks, and a made-up language in which any Latin word is one that was not marked."""

import ast
import re
from contextlib import contextmanager
from pathlib import Path
from string import ascii_letters

import polib
from django.test import override_settings
from django.utils import translation

ROOT = Path(__file__).resolve().parents[1]
MARKERS = {"_", "gettext", "gettext_lazy", "gettext_noop", "ngettext", "ngettext_lazy", "pgettext", "pgettext_lazy"}
LANGUAGE = "eo"  # One that Django knows and no catalogue here is for.
_WIDE = str.maketrans({letter: chr(ord(letter) + 0xFEE0) for letter in ascii_letters})


def sources():
    for path in [*(ROOT / "annotate").rglob("*.py"), *(ROOT / "learning").rglob("*.py")]:
        if "migrations" not in path.parts:
            yield str(path.relative_to(ROOT)), path.read_text()


def called(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    return None


def widened(message):
    return "".join(piece if piece[:1] == "{" else piece.translate(_WIDE) for piece in re.split(r"(\{.*?\})", message))


def catalogue():
    made = polib.POFile()
    made.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": "nplurals=2; plural=n != 1;"}
    marked = {
        tuple(each.value for each in node.args[:2] if isinstance(each, ast.Constant))
        for _path, source in sources()
        if "gettext" in source
        for node in ast.walk(ast.parse(source))
        if called(node) in MARKERS and not called(node).startswith("p")
    }
    for singular, *plural in sorted(filter(None, marked)):
        if plural:
            forms = {0: widened(singular), 1: widened(plural[0])}
            made.append(polib.POEntry(msgid=singular, msgid_plural=plural[0], msgstr_plural=forms))
        else:
            made.append(polib.POEntry(msgid=singular, msgstr=widened(singular)))
    return made


@contextmanager
def pseudo_language(folder):
    path = folder / LANGUAGE / "LC_MESSAGES" / "django.mo"
    path.parent.mkdir(parents=True)
    catalogue().save_as_mofile(str(path))
    with override_settings(LOCALE_PATHS=[folder], LANGUAGES=[("en", "English"), (LANGUAGE, "Pseudo")]):
        yield
    translation.deactivate()
