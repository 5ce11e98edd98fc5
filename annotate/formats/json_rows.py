"""Streams the rows of a JSON Lines file or of a JSON array.

The standard parser is used because it keeps long numbers exact, and lets a lone surrogate through to cost only its row.
"""

import json
import re
from collections.abc import Iterator
from itertools import count, islice

from annotate.errors import Refused
from annotate.formats.columns import columns_of
from annotate.formats.fields import Numbered, Unread, why_unstorable
from annotate.formats.limits import DEEP_ROW, LONG_ROW, MAX_ROW
from annotate.formats.source import UNDECODABLE, Source
from annotate.wording import gettext as _
from learning.wording import gettext_noop

# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_FIRST_ROWS = 2000  # Code points.
_CHUNK = 256 * 1024
# The keys under which an object holds a list of rows.
_LISTS = ("features", "posts", "tweets", "statuses", "feed", "records", "rows", "items", "messages", "results")
_KEY = re.compile(r'\s*[{,]\s*"([^"\\]*)"\s*:\s*')
_OBJECTS = re.compile(r"\[\s*\{")
_ARCHIVED = re.compile(r"window\.YTD\.tweets?\.part\d+\s*=\s*\[")  # tweets.js, in an account's own Twitter archive.


def is_json(source: Source) -> bool:
    """The first rows may be bad ones. Inside a table's cell, the quotation mark after a brace would be doubled."""
    if _ARCHIVED.match(source.head):
        return True
    return _is_array(source) or re.search(r'\A\s*\{|^\{"[^"]', source.head[:_FIRST_ROWS], re.MULTILINE) is not None


def _is_array(source: Source) -> bool:
    return re.match(r"""\s*\[\s*(?:[{\]]|"(?:[^"\\]|\\.)*"\s*[,\]])""", source.head) is not None


def unit(source: Source) -> str:
    return gettext_noop("entry") if _list_start(source) or _is_spread(source) else gettext_noop("line")


def json_rows(source: Source) -> Numbered:
    """An object that only wraps a list of rows gives those rows."""
    if start := _list_start(source):
        return _entries(source, start)
    rows = _entries(source, 0) if _is_spread(source) else _lines(source)
    return ((number, each) for number, row in rows for each in _unwrapped(row))


def parse(text: str) -> object:
    """The value, or a `Refused` that says why there is none."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return Unread(why_unstorable(UNDECODABLE) if UNDECODABLE in text else _why(error), text)


def _is_spread(source: Source) -> bool:
    """Whether lines mean nothing: the file is an array, or objects that are indented over several lines."""
    return _is_array(source) or re.match(r"\s*\{[ \t]*[\r\n]+\s*\"", source.head) is not None


def _list_start(source: Source) -> int:
    """Where the rows begin in a file that is one wrapping object, which may be too large to parse whole. Or 0."""
    if archived := _ARCHIVED.match(source.head):
        return archived.end()
    at, names = 0, []
    while (key := _KEY.match(source.head, at)) and not (key[1] in _LISTS and _OBJECTS.match(source.head, key.end())):
        names.append(key[1])
        try:
            at = _DECODER.raw_decode(source.head, key.end())[1]
        except (ValueError, RecursionError):
            return 0
    if key is None or "text" in columns_of(tuple(names)):
        return 0
    first = [row for __, row in islice(_lines(source), 2)]
    # A first line that stands alone may be one of many pages, or a post with a list among its fields.
    if isinstance(first[0], dict) and (len(first) > 1 or next(_unwrapped(first[0])) is first[0]):
        return 0
    return key.end() + 1


def _unwrapped(row: object) -> Iterator[object]:
    if not isinstance(row, dict) or row.keys().isdisjoint(_LISTS):
        return iter([row])
    lists = (row[key] for key in _LISTS if key in row)
    rows = next((each for each in lists if isinstance(each, list) and each and isinstance(each[0], dict)), None)
    is_post = rows and ("text" in columns_of(tuple(row)) or "data" in row)
    return iter([row] if rows is None or is_post else rows)


def _lines(source: Source) -> Numbered:
    for number, line in source.lines():
        if len(line) > MAX_ROW:
            yield number, Unread(str(LONG_ROW), line)
        # Files that were joined end to end hold a byte order mark at each seam.
        elif row := line.strip().lstrip("\ufeff"):
            yield number, parse(row)


def _entries(source: Source, start: int) -> Numbered:
    with source.text() as stream:
        array = bool(start) or _is_array(source)
        buffer = stream.read(_CHUNK)
        at = start or (buffer.index("[") + 1 if array else 0)
        for number in count(1):
            while True:
                at = _BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
                if buffer.startswith("]", at):
                    rest = buffer[at + 1 :] + stream.read(_CHUNK)
                    if rest.strip() and not (start and isinstance(parse('{"":0' + rest), dict)):
                        yield number, Refused(_("More follows the end of the JSON array, and was not read."))
                    return
                try:
                    entry, at = _DECODER.raw_decode(buffer, at)
                    break
                except (ValueError, RecursionError) as error:
                    too_long = len(buffer) - at > MAX_ROW
                    if more := "" if too_long else stream.read(_CHUNK):
                        buffer, at = buffer[at:] + more, 0
                        continue
                    if array or at < len(buffer):
                        cause = (
                            _("It is not valid JSON, or is over {most:,} characters.").format(most=MAX_ROW)
                            if too_long
                            else _why(error)
                        )
                        yield number, Refused(_("{cause} Nothing after it can be read.").format(cause=cause))
                    return
            yield number, {"text": entry} if isinstance(entry, str) else entry


def _why(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return _("It is not valid JSON ({msg}, near “{text}”).").format(
            msg=error.msg.removesuffix(" at"), text=error.doc[error.pos :][:20]
        )
    return str(DEEP_ROW) if isinstance(error, RecursionError) else _("It holds a number that is too long.")
