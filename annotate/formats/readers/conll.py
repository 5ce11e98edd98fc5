"""Tagged tokens, one a line, with an empty line after each post: IDRISI's BILOU, and CoNLL in BIO, IOB1 or BIOES."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, islice, pairwise
from typing import Any

import regex

from annotate.errors import Refused
from annotate.formats.fields import Numbered, Unread
from annotate.formats.limits import LONG_TEXT, MAX_TEXT
from annotate.formats.readers.base import Sheet
from annotate.formats.source import Source
from annotate.wording import gettext as _

_UNLABELLED = "_"
_BLANK = " \t\r\n"
_COLUMNS = re.compile(r"[ \t]+")
_TYPED = re.compile(r"[BILUESM]-[^\W\d]")
_COMMENT = re.compile(r"-DOCSTART-|# \w+ ?=")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff20]")
_LINES_SEEN = 200
_CONLL_U = re.compile(r"1(?:-\d)?(?:\t[^\t]+){5}\t(?:\d+|_)(?:\t[^\t]+){3}")

Divide = Callable[[str], tuple[str, str] | None]


def sheet(source: Source) -> Sheet | None:
    lines = [line for line in source.first_lines()[:_LINES_SEEN] if line.strip() and not _COMMENT.match(line)]
    counted = [line for line in lines if not line.startswith("#")]
    divide, comment = _divide, _COMMENT
    if _are_numbered(counted):
        lines, divide, comment = counted, _divide_numbered, re.compile("#")
    if len(counted) > 1 and _CONLL_U.fullmatch(counted[0].rstrip(_BLANK)) and counted[0].count("\t_") > 1:
        raise Refused(_("The file is CoNLL-U, which holds grammar. Save each token and its entity tag on a line."))
    tags = [found[1] for line in lines if (found := divide(line))]
    # Prose may hold "U-Haul" on every line, but ends none with a lone O.
    tagged = any(tag in ("O", _UNLABELLED) for tag in tags) or all(len(line.split()) == 2 for line in lines)
    if not (tags and tagged) or len(tags) < 0.8 * len(lines):
        return None
    title = "BILOU" if any(tag.startswith(("L-", "U-")) for tag in tags) else "CoNLL"
    return Sheet(title=title, unit="line", rows=partial(_rows, source, divide, comment))


def _divide(line: str) -> tuple[str, str] | None:
    """The token and its tag. Other columns may stand between them, and a type's name may hold spaces."""
    words = _COLUMNS.split(line.strip(_BLANK))
    if words[-1] in ("O", _UNLABELLED):
        return words[0] if len(words) > 1 else "", words[-1]
    place = next((place for place in range(len(words) - 1, 0, -1) if _TYPED.match(words[place])), 0)
    return (words[0], " ".join(words[place:])) if place else None


def _are_numbered(lines: Sequence[str]) -> bool:
    """As in GermEval and Universal NER, each line starts with its token's place, and then has the token and a tag."""
    rows = [_COLUMNS.split(line.strip(_BLANK)) for line in lines[:-1] or lines]  # The last may be cut short.
    if not rows or not all(len(row) > 2 and re.fullmatch("[0-9]{1,5}", row[0]) for row in rows):
        return False
    places = [int(row[0]) for row in rows]
    return places[0] < 2 and all(place in (places[0], before + 1) for before, place in pairwise(places))


def _divide_numbered(line: str) -> tuple[str, str] | None:
    """Later columns hold nested spans, or who annotated."""
    words = _COLUMNS.split(line.strip(_BLANK))
    return next(((words[1], word) for word in words[2:] if word == "O" or _TYPED.match(word)), None)


def _rows(source: Source, divide: Divide, comment: re.Pattern[str]) -> Numbered:
    for blank, group in groupby(source.lines(), lambda numbered: not numbered[1].strip(_BLANK)):
        lines, length = [], 0
        for number, line in () if blank else islice(group, MAX_TEXT):
            if length <= 20 * MAX_TEXT and not comment.match(line):
                lines.append((number, line))
                length += len(line)
        if not lines:
            continue
        pairs = [divide(line) for __, line in lines]
        if length > 20 * MAX_TEXT or len(lines) == MAX_TEXT:
            yield lines[0][0], Unread(str(LONG_TEXT), "".join(line for __, line in lines))
        elif None in pairs:
            cause = _("Line {line} is not a token and its tag.").format(line=lines[pairs.index(None)][0])
            yield lines[0][0], Unread(cause, "".join(line for __, line in lines))
        else:
            yield lines[0][0], _post([pair for pair in pairs if pair and pair[0]])


def _post(pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """The file has lost the post's own spacing, so tokens are joined by a space, except in Chinese and Japanese."""
    text, previous = "", "O"
    spans: list[dict[str, Any]] = []
    for token, tag in pairs:
        if text and not (_UNSPACED.match(text[-1]) and _UNSPACED.match(token)):
            text += " "
        if tag[0] in "ILEM" and previous[0] in "BIM" and previous[2:] == tag[2:]:
            spans[-1]["end_offset"] = len(text) + len(token)
        elif tag not in ("O", _UNLABELLED):
            spans.append({"start_offset": len(text), "end_offset": len(text) + len(token), "type": tag[2:]})
        text, previous = text + token, tag
    return {"text": text, "location_mentions": None if any(tag == _UNLABELLED for __, tag in pairs) else spans}
