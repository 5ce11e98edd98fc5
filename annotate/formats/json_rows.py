"""Streams the rows of a JSON Lines file or of a JSON array.

The standard parser is used because it keeps long numbers exact, and lets a lone surrogate through to cost only its row.
"""

import json
import re
from itertools import count

from annotate.errors import Refused
from annotate.formats.fields import Numbered, why_unstorable
from annotate.formats.limits import DEEP_ROW, LONG_ROW, MAX_ROW
from annotate.formats.source import UNDECODABLE, Source

# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None, strict=False)
_BETWEEN = re.compile(r"[\s,\ufeff]*")
_FIRST_ROWS = 2000  # Code points.
_CHUNK = 256 * 1024


def is_json(source: Source) -> bool:
    """The first rows may be bad ones. Inside a table's cell, the quotation mark after a brace would be doubled."""
    return _is_array(source) or re.search(r'\A\s*\{|^\{"[^"]', source.head[:_FIRST_ROWS], re.MULTILINE) is not None


def _is_array(source: Source) -> bool:
    return re.match(r"\s*\[\s*[{\]]", source.head) is not None


def unit(source: Source) -> str:
    return "entry" if _is_spread(source) else "line"


def json_rows(source: Source) -> Numbered:
    return _entries(source) if _is_spread(source) else _lines(source)


def parse(text: str) -> object:
    """The value, or a `Refused` that says why there is none."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        return Refused(why_unstorable(UNDECODABLE) if UNDECODABLE in text else _why(error))


def _is_spread(source: Source) -> bool:
    """Whether lines mean nothing: the file is an array, or objects that are indented over several lines."""
    return _is_array(source) or re.match(r"\s*\{[ \t]*[\r\n]+\s*\"", source.head) is not None


def _lines(source: Source) -> Numbered:
    for number, line in source.lines():
        if len(line) > MAX_ROW:
            yield number, Refused(LONG_ROW)
        # Files that were joined end to end hold a byte order mark at each seam.
        elif row := line.strip().lstrip("\ufeff"):
            yield number, parse(row)


def _entries(source: Source) -> Numbered:
    with source.text() as stream:
        array = _is_array(source)
        buffer, at = stream.read(_CHUNK).lstrip(), int(array)
        for number in count(1):
            while True:
                at = _BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
                if buffer.startswith("]", at):
                    if (buffer[at + 1 :] + stream.read(_CHUNK)).strip():
                        yield number, Refused("More follows the end of the JSON array, and was not read.")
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
                        cause = f"It is not valid JSON, or is over {MAX_ROW:,} characters." if too_long else _why(error)
                        yield number, Refused(f"{cause} Nothing after it can be read.")
                    return
            yield number, entry


def _why(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"It is not valid JSON ({error.msg.removesuffix(' at')}, near “{error.doc[error.pos :][:20]}”)."
    return DEEP_ROW if isinstance(error, RecursionError) else "It holds a number that is too long."
