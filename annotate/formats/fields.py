"""Makes a post of a row's named fields, whichever format they came in."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from annotate.errors import Refused
from annotate.formats.limits import DEEP_ROW, MAX_DEPTH, MAX_ID, MAX_TEXT
from annotate.formats.records import Fault, Record, Rows, printable
from annotate.formats.source import UNDECODABLE, Source
from annotate.formats.times import Times

# What each part of a post may be called, best first, without letter case, spaces or punctuation.
_NAMES = {
    "id": "tweetid postid statusid messageid idstr id",
    "text": "fulltext text tweettext posttext messagetext tweet content message body post 微博正文 正文 内容 النص نص",
    "time": "createdat postedat datetime timestamp createdutc created published publishedat date time 发布时间 التاريخ",
    "author": "userid authorid author user username screenname",
    "parent": "inreplytostatusidstr inreplytostatusid inreplytotweetid inreplytoid referencedtweetsrepliedtoid "
    "replytoid inreplyto replyto parentid",
    "references": "referencedtweets",
    "lat": "lat latitude 纬度",
    "lon": "lon lng long longitude 经度",
    "mentions": "locationmentions",
    "clock": "time",  # Where the date has a column of its own.
}
NO_TEXT = "Name the posts' column or field “text”, “tweet”, “content” or “message”."
_PUNCTUATION = re.compile(r"[\W_]+")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# How people keep a spreadsheet from rounding digits, and how a data frame writes a whole number.
_GUARDED_ID = re.compile(r"""'(\d+)'?|="(\d+)"|(\d{1,15})\.0""")
_DAMAGED_ID = re.compile(r"\d+(?:[.,]\d+)?[Ee]\+\d+|\d[.,]\d+[Ee]\d+|\d{16,}\.0")
_REDDIT_SORT = re.compile("^t[13]_")  # Before a parent's id, but not before a post's own.
_DEGREES = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?) ?°? ?([NSEW]?)")
_DECIMALS = str.maketrans(",٫−", "..-")
_CLOCK = re.compile(r"\d\d?:\d\d")
_MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"])

Fields = Mapping[str, Any]
Numbered = Iterator[tuple[int, Any]]  # Rows as a format parsed them. A `Refused` stands for one that it could not.


@lru_cache(maxsize=64)
def columns_of(names: tuple[str, ...]) -> dict[str, str]:
    """Which of these names holds each part of a post."""
    plain = {_PUNCTUATION.sub("", name).casefold(): name for name in reversed(names)}
    found = {part: [plain[name] for name in known.split() if name in plain] for part, known in _NAMES.items()}
    return {part: names[0] for part, names in found.items() if names}


def records(
    source: Source,
    rows: Callable[[Source], Numbered],
    make: Callable[[Any, Times], Record],
    fields: Callable[[Any], Any],
) -> Rows:
    """Runs a format's `make` over its `rows`, so that a refusal costs one row. `fields` finds a row's named fields."""

    def time_column() -> Iterator[object]:
        for _, row in rows(source):
            if isinstance(row, dict) and isinstance(named := fields(row), dict):
                yield named.get(columns_of(tuple(named)).get("time"))

    times = Times(source.options, time_column)
    for line, row in rows(source):
        try:
            if not isinstance(row, dict):
                raise row if isinstance(row, Refused) else Refused("It is not a JSON object.")
            record = make(row, times)
        except Refused as refusal:
            yield Fault(line, printable(str(refusal)))
        else:
            record.line = line
            yield record


def make_post(fields: Fields, times: Times, default_id: object = None) -> Record:
    """A field that is no part of a post, or that cannot be read as one, is kept in `extra`."""
    columns = columns_of(tuple(fields))
    extra = dict(fields)
    if "text" not in columns:
        if "mentions" in columns:
            raise Refused("It has no text, only labels. IDRISI's silver files are like this: add each post's text.")
        raise Refused(f"It has no text. {NO_TEXT}")
    text = extra.pop(columns["text"])
    if not isinstance(text, str) or not text.strip():
        raise Refused("Its text is empty." if isinstance(text, str | None) else "Its text is not a string.")
    if len(text) > MAX_TEXT:
        raise Refused(f"Its text is longer than {MAX_TEXT:,} characters.")
    given_id = extra.pop(columns["id"]) if "id" in columns else None
    post = Record(external_id=_identifier(default_id if given_id is None else given_id), text=text, extra=extra)
    check_storable([text, post.external_id, extra])

    author = extra.get(columns["author"]) if "author" in columns else ()
    if isinstance(author, str | int | None) and len(str(author)) <= MAX_ID:
        post.author = "" if author is None else str(author).strip()
        del extra[columns["author"]]
    if "parent" in columns or "references" in columns:
        post.reply_to = _parent(post, columns)
    if "time" in columns:
        post.posted_at = _take(post, columns["time"], lambda day: times.read(_with_clock(day, extra, columns)))
    if "lat" in columns:
        post.lat = _take(post, columns["lat"], lambda value: read_degrees(value, 90, "NS"))
    if "lon" in columns:
        post.lon = _take(post, columns["lon"], lambda value: read_degrees(value, 180, "EW"))
    if not post.external_id:
        content = f"{text}\0{post.author}\0{post.posted_at}"
        post.external_id = hashlib.blake2b(content.encode(), digest_size=10).hexdigest()
    return post


def check_storable(values: Iterable[object], depth: int = 0) -> None:
    """Refuses what one database or another cannot hold."""
    if depth > MAX_DEPTH:
        raise Refused(DEEP_ROW)
    for value in values:
        if isinstance(value, str):
            if found := _UNSTORABLE.search(value):
                raise Refused(why_unstorable(found[0]))
        elif isinstance(value, dict):
            check_storable([*value, *value.values()], depth + 1)
        elif isinstance(value, list):
            check_storable(value, depth + 1)
        elif isinstance(value, float) and not math.isfinite(value):
            raise Refused("It holds a number that is too large to store.")


def why_unstorable(letter: str) -> str:
    if letter == UNDECODABLE:
        return (
            "It holds bytes that are not text in the file's encoding. Save the file as UTF-8, "
            "or name its encoding when importing (such as --encoding cp1252)."
        )
    return "It holds a NUL character." if letter == "\0" else "It holds half of a character (a lone surrogate)."


def _identifier(value: object) -> str:
    if isinstance(value, dict | list | bool):
        raise Refused("Its id is neither a string nor a number.")
    written = "" if value is None else str(value).strip()
    if len(written) > MAX_ID:
        raise Refused(f"Its id is longer than {MAX_ID} characters.")
    if written.isdigit():
        return written
    if guarded := _GUARDED_ID.fullmatch(written):
        return guarded[guarded.lastindex or 0]
    if _DAMAGED_ID.fullmatch(written):
        raise Refused(
            f"The id “{written}” was damaged by a spreadsheet, which rounds long numbers. "
            "Go back to the original file, and open its id column as text."
        )
    return written


def _parent(post: Record, columns: Mapping[str, str]) -> str:
    """The id of the post that this one answers. The field also stays in `extra`, under its own name."""
    given = post.extra.get(columns.get("parent", ""))
    references = post.extra.get(columns.get("references", ""))
    for each in references if isinstance(references, list) else ():
        if isinstance(each, dict) and each.get("type") == "replied_to":
            given = each.get("id")
    if isinstance(given, dict | list | bool) or str(given).strip().lower() in _MISSING:
        return ""
    try:
        parent = _REDDIT_SORT.sub("", _identifier(given))
    except Refused as refusal:
        post.notes.append(f"The post that it replies to is unknown. {refusal}")
        return ""
    return "" if parent in ("0", post.external_id) else parent


def _take(post: Record, name: str, read: Callable[[Any], Any]) -> Any:
    """Moves a field out of `extra` if it can be read."""
    value = post.extra[name]
    missing = value is None or (isinstance(value, str) and value.strip().lower() in _MISSING)
    result = None if missing else read(value)
    if missing or result is not None:
        del post.extra[name]
    else:
        post.notes.append(f"“{value}” cannot be read as its {name}, so it is kept only as a field.")
    return result


def _with_clock(day: object, fields: Fields, columns: Mapping[str, str]) -> object:
    clock = str(fields[columns["clock"]]).strip() if "clock" in columns else ""
    return f"{day} {clock}" if _CLOCK.match(clock) and ":" not in str(day) else day


def read_degrees(value: object, limit: int, hemispheres: str) -> float | None:
    written = unicodedata.normalize("NFKC", str(value)).strip().upper().translate(_DECIMALS)
    found = _DEGREES.fullmatch(written) if len(written) < MAX_ID else None
    if not found or found[2] not in hemispheres or abs(degrees := float(found[1])) > limit:
        return None
    return -abs(degrees) if found[2] == hemispheres[1] else degrees
