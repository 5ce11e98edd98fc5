"""Fails when a page could show a string that translators are never given."""

import ast
import re
from html.parser import HTMLParser

import polib
import pytest
from django.conf import settings
from django.template.base import Lexer, TokenType

from annotate.retelling import PLACEHOLDER
from tests.pseudo import MARKERS, ROOT, called, sources

# Only commands and other programs reach these, or they write files.
ENGLISH_ONLY = (
    *("annotate/management/", "annotate/site/", "annotate/api/studio/", "annotate/tasks/releasing/"),
    *("annotate/actions/backups.py", "annotate/tasks/predict", "annotate/tasks/simulate", "learning/"),
)
SHOWING = {"success", "warning", "add_error", "report", "pause", "log", "Tab", "Option", "Measure", "TeamPreset"}
SHOWN = {"label", "help_text", "empty_label"}
NAMES = re.compile(
    r"Crisismark|Label Studio|IDRISI|GeoJSON|HTML|CSV|JSON|F1|API|UTC|RMSE|MAE|SHA|OpenStreetMap|GeoNames"
)


def refusals():
    """`Refused`, and every class that descends from it."""
    found = {"Refused"}
    classes = [each for _path, source in sources() for each in re.findall(r"^class (\w+)\((\w+)\)", source, re.M)]
    while more := {name for name, base in classes if base in found} - found:
        found |= more
    return found


def bare_prose(node):
    if called(node) in MARKERS or isinstance(node, ast.Compare):
        return []
    if isinstance(node, ast.Subscript):
        return bare_prose(node.value)
    if isinstance(node, ast.Constant):
        words = NAMES.sub("", node.value) if isinstance(node.value, str) else ""
        return [node.value] if re.search(r"[A-Za-z]{2} | [A-Za-z]{2}|^[A-Z][a-z]+\.?$", words) else []
    return [text for child in ast.iter_child_nodes(node) for text in bare_prose(child)]


def unmarked_in_python(tree, showing):
    for node in ast.walk(tree):
        name = called(node) or ""
        if name in showing and "logger." not in ast.unparse(node.func):
            yield from (text for argument in node.args for text in bare_prose(argument))
        elif name.endswith("Field"):
            yield from (text for each in node.keywords if each.arg in SHOWN for text in bare_prose(each.value))
        elif name in MARKERS and node.args and isinstance(node.args[0], ast.JoinedStr | ast.BinOp):
            yield ast.unparse(node)  # Filled in before it is looked up, so it is never found.


class Words(HTMLParser):
    """What a person reads or hears of some markup, apart from code and keys."""

    def __init__(self, markup):
        super().__init__()
        self.found, self.literal = [], 0
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.literal += tag in ("code", "kbd", "pre", "style")
        self.found += [value or "" for name, value in attrs if name in ("alt", "aria-label", "placeholder", "title")]

    def handle_endtag(self, tag):
        self.literal -= tag in ("code", "kbd", "pre", "style")

    def handle_data(self, data):
        self.found += [] if self.literal else [data]


def unmarked_in_template(source):
    markup, inside, quoted = [], False, []
    source = re.sub(r"\{% block (width|body)\w* %\}.*?\{% endblock %\}", "", source)  # These fill a class attribute.
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        inside = tag in ("blocktranslate", "comment") or (inside and tag not in ("endblocktranslate", "endcomment"))
        if token.token_type == TokenType.TEXT:
            markup.append(" " if inside else token.contents)
        elif token.token_type != TokenType.COMMENT:
            quoted += re.findall(r"""(?:\|(?:default|yesno):|\w=)["']([A-Z][a-z][^"']*)""", token.contents)
    found = [*Words("".join(markup)).found, *quoted]
    return [text.strip() for text in found if re.search(r"[A-Za-z]{2}", NAMES.sub("", text))]


def test_refusals_messages_and_labels_are_marked():
    showing = SHOWING | refusals()
    found = {
        path: texts
        for path, source in sources()
        if not path.startswith(ENGLISH_ONLY) and (texts := list(unmarked_in_python(ast.parse(source), showing)))
    }
    assert found == {}


def test_templates_hold_no_unmarked_words():
    templates = (ROOT / "templates").rglob("*.html")
    assert {str(path): texts for path in templates if (texts := unmarked_in_template(path.read_text()))} == {}


@pytest.mark.parametrize(
    "code", ['Refused("It is empty."[:9])', 'Refused(f"No {name}.")', '_(f"No {name}.")', 'CharField(label="Name")']
)
def test_unmarked_python_is_noticed(code):
    assert list(unmarked_in_python(ast.parse(code), {"Refused"}))


@pytest.mark.parametrize("markup", ["<p>{{ a }} left</p>", '<a title="Back"></a>', '{{ a|default:"Nobody" }}'])
def test_unmarked_markup_is_noticed(markup):
    assert unmarked_in_template(markup)


def test_kinds_and_formats_translate_without_needing_django_set_up():
    below = [(path, source) for path, source in sources() if path.startswith(("annotate/kinds/", "annotate/formats/"))]
    assert [path for path, source in below if "django.utils.translation" in source] == [], (
        "Import from annotate.wording."
    )


CATALOGUES = [
    ROOT / "annotate/locale" / code / "LC_MESSAGES" / f"{domain}.po"
    for code, _name in settings.LANGUAGES
    for domain in ("django", "djangojs")
    if code != settings.LANGUAGE_CODE
]


each_catalogue = pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
# Placeholders, tags, and the names of keys.
KEPT = re.compile(rf"{PLACEHOLDER.pattern}|%\(\w+\)s|%%|<(?:kbd|code)>[^<]*|<[^>]+>|`[^`]+`")


@each_catalogue
def test_a_catalogue_is_compiled(path):
    def said(entries):
        return {(each.msgctxt, each.msgid): each.msgstr or each.msgstr_plural for each in entries}

    compiled = polib.mofile(str(path.with_suffix(".mo")))
    assert said(compiled) == said(polib.pofile(str(path)).translated_entries()), "Run: make messages"


@each_catalogue
def test_a_translation_keeps_its_messages_placeholders_and_tags(path):
    def kept(text):
        return {found[0] for found in KEPT.finditer(text)}

    changed = [
        (each.msgid, text)
        for each in polib.pofile(str(path)).translated_entries()
        for text in each.msgstr_plural.values() or [each.msgstr]
        if kept(text) not in [kept(form) for form in (each.msgid, each.msgid_plural) if form]
    ]
    assert changed == []


@each_catalogue
def test_no_message_holds_an_escape_that_gettext_left_unread(path):
    """The program would ask for another message than the one that was translated."""
    assert [each.msgid for each in polib.pofile(str(path)) if re.search(r"\\[uUN]", each.msgid)] == []
