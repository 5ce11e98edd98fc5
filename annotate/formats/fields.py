"""Makes a post of a row's named fields, whichever format they came in."""

import hashlib
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.formats.limits import DEEP_ROW, LONG_TEXT, MAX_DEPTH, MAX_ID, MAX_MEDIA, MAX_TEXT
from annotate.formats.positions import read_box, read_lat, read_lon, read_pair
from annotate.formats.records import Record
from annotate.formats.source import UNDECODABLE, Options
from annotate.formats.times import Times
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

SWAPPED = "swapped_position"  # In `extra`: the latitude and longitude as given, when only the other order is possible.
_ID = gettext_lazy("id")
_AUTHOR = gettext_lazy("author")
NO_TEXT = gettext_lazy("Choose the column that holds it (--text-column NAME).")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# How people keep a spreadsheet from rounding digits, and how a data frame writes a whole number.
_GUARDED_ID = re.compile(r"""'(\d+)'?|="(\d+)"|(\d{1,15})[.,]00?""")
_DAMAGED_ID = re.compile(r"\d+(?:[.,]\d+)?[Ee]\+\d+|\d[.,]\d+[Ee]\d+|\d{16,}[.,]00?")
_FORMULA_ERRORS = frozenset(["#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "#N/A"])
_REDDIT_SORT = re.compile("^t[13]_")  # Before a parent's id, but not before a post's own.
_CLOCK = re.compile(r"\d\d?:\d\d")
_MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "[]"])
# A name may hold a comma or a space, so one divides only after an extension or before an address.
_BETWEEN_MEDIA = re.compile(r"""(?:(?<=\.\w{3})|(?<=\.\w{4}))["']?[,;|\s]+|(?<![,;|\s])[,;|\s]+["']?(?=https?://)""")
_MEDIUM = re.compile(r"\Ahttps?://|\.[A-Za-z]\w{2,3}\Z")

Fields = Mapping[str, Any]
Numbered = Iterator[tuple[int, Any]]  # Rows as a format parsed them. A `Refused` stands for one that it could not.


class Unread(Refused):
    """A row that could not be divided into fields."""

    def __init__(self, cause: str, text: str) -> None:
        super().__init__(cause)
        self.text = text


def make_post(fields: Fields, columns: Mapping[str, str], times: Times, options: Options) -> Record:
    """A field that is no part of a post, or that cannot be read as one, is kept in `extra`."""
    extra, timeline = dict(fields), options.timelines
    cells = [fields[columns[part]] for part in ("media", "video") if part in columns]
    media = _media(cells) if cells else []
    text = _text(fields, columns, optional=timeline or (options.pictorial and bool(media)))
    given_id = fields[columns["id"]] if "id" in columns else None
    for part in ("text", "id", "mentions"):
        extra.pop(columns.get(part, ""), None)
    post = Record(external_id=_identifier(given_id), text=text, media=media[:MAX_MEDIA], extra=extra)
    check_storable([text, post.external_id, extra])

    if columns.get("author") in extra:
        _take_author(post, columns["author"], timeline)
    if timeline and not post.author:
        raise Refused(_("It has no author, so it belongs to no timeline. Choose the column (--author-column NAME)."))
    if "parent" in columns or "references" in columns:
        post.reply_to = _parent(post, columns)
    if "time" in columns:
        post.posted_at = _take(post, columns["time"], lambda day: times.read(_with_clock(day, fields, columns)))
    if timeline and not post.posted_at:
        raise Refused(
            _("It has no time that can be read, so it fits no timeline. Choose the column (--time-column NAME).")
        )
    _take_position(post, columns)
    if len(media) > MAX_MEDIA:
        post.notes.append(
            _("Only the first {most} of its {count:,} pictures and videos were taken.").format(
                most=MAX_MEDIA, count=len(media)
            )
        )
    if not post.external_id:
        content = f"{text or (post.lat, post.lon, media)}\0{post.author}\0{post.posted_at}"
        # Without both of these, nothing says that the same words over another picture are the same post.
        if text and media and options.pictorial and not (post.author and post.posted_at):
            content += f"\0{media}"
        post.external_id = hashlib.blake2b(content.encode(), digest_size=10).hexdigest()
    return post


def check_storable(values: Iterable[object], depth: int = 0) -> None:
    """Refuses what one database or another cannot hold."""
    if depth > MAX_DEPTH:
        raise Refused(DEEP_ROW)
    for value in values:
        if isinstance(value, str):
            if ("\0" in value or not value.isascii()) and (found := UNSTORABLE.search(value)):
                raise Refused(why_unstorable(found[0]))
        elif isinstance(value, dict):
            check_storable([*value, *value.values()], depth + 1)
        elif isinstance(value, list):
            check_storable(value, depth + 1)
        elif isinstance(value, float) and not math.isfinite(value):
            raise Refused(_("It holds a number that is too large to store."))


def why_unstorable(letter: str) -> str:
    if letter == UNDECODABLE:
        return _(
            "It holds bytes that are not text in the file's encoding. "
            "Save the file as UTF-8, or name its encoding when importing (such as --encoding cp1252)."
        )
    return _("It holds a NUL character.") if letter == "\0" else _("It holds half of a character (a lone surrogate).")


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _MISSING)


def _text(fields: Fields, columns: Mapping[str, str], *, optional: bool) -> str:
    text = fields[columns["text"]] if "text" in columns else None
    if not isinstance(text, str | None):
        raise Refused(_("Its text is not a string."))
    if text and text.strip():
        if len(text) > MAX_TEXT:
            raise Refused(LONG_TEXT)
        if text in _FORMULA_ERRORS:
            raise Refused(
                _("Its text is “{text}”: a spreadsheet took it for a formula. Go back to the original file.").format(
                    text=text
                )
            )
        return text
    if optional:
        return ""
    if "text" in columns:
        raise Refused(_("Its text is empty."))
    if "mentions" in columns:
        raise Refused(_("It has no text, only labels. IDRISI's silver files are like this: add each post's text."))
    raise Refused(_("It has no text. {advice}").format(advice=NO_TEXT))


def _identifier(value: object, noun: StrOrPromise = _ID) -> str:
    if isinstance(value, dict | list | bool):
        raise Refused(_("Its {noun} is neither a string nor a number.").format(noun=noun))
    written = "" if value is None else str(value).strip()
    if len(written) > MAX_ID:
        raise Refused(_("Its {noun} is longer than {most} characters.").format(noun=noun, most=MAX_ID))
    if written.isdigit():
        return written
    if guarded := _GUARDED_ID.fullmatch(written):
        return guarded[guarded.lastindex or 0]
    if _DAMAGED_ID.fullmatch(written):
        raise damaged(written, noun)
    return written


def damaged(written: str, noun: StrOrPromise = _ID) -> Refused:
    return Refused(
        _(
            "The {noun} “{written}” was damaged by a spreadsheet, which rounds long numbers. "
            "Go back to the original file, and open that column as text."
        ).format(noun=noun, written=written)
    )


def _take_author(post: Record, name: str, needed: bool) -> None:
    """A rounded id would make one person of several."""
    given = post.extra[name]
    profile = isinstance(given, dict)
    if profile:
        given = next((given[key] for key in ("id_str", "id", "username", "screen_name") if given.get(key)), None)
    try:
        post.author = "" if is_missing(given) else _identifier(given, _AUTHOR)
    except Refused as refusal:
        if needed:
            raise
        post.notes.append(_("Its author is kept only as a field. {refusal}").format(refusal=refusal))
    else:
        if not profile:
            del post.extra[name]


def _parent(post: Record, columns: Mapping[str, str]) -> str:
    """The id of the post that this one answers. The field also stays in `extra`, under its own name."""
    given = post.extra.get(columns.get("parent", ""))
    references = post.extra.get(columns.get("references", ""))
    for each in references if isinstance(references, list) else ():
        if isinstance(each, dict) and each.get("type") == "replied_to":
            given = each.get("id")
    if isinstance(given, dict | list | bool) or is_missing(given):
        return ""
    try:
        parent = _REDDIT_SORT.sub("", _identifier(given))
    except Refused as refusal:
        post.notes.append(_("The post that it replies to is unknown. {refusal}").format(refusal=refusal))
        return ""
    return "" if parent in ("0", post.external_id) else parent


def _take(post: Record, name: str, read: Callable[[Any], Any]) -> Any:
    """Moves a field out of `extra` if it can be read."""
    value = post.extra.get(name)
    missing = is_missing(value)
    result = None if missing else read(value)
    if missing or result is not None:
        post.extra.pop(name, None)
    else:
        post.notes.append(
            _("“{value}” cannot be read as its {name}, so it is kept only as a field.").format(value=value, name=name)
        )
    return result


def _with_clock(day: object, fields: Fields, columns: Mapping[str, str]) -> object:
    clock = str(fields[columns["clock"]]).strip() if "clock" in columns else ""
    return f"{day} {clock}" if _CLOCK.match(clock) and ":" not in str(day) else day


def _take_position(post: Record, columns: Mapping[str, str]) -> None:
    lat, lon = columns.get("lat", "lat"), columns.get("lon", "lon")
    joined = next((part for part in ("point", "latlon") if part in columns), "")
    if joined and "lat" not in columns and "lon" not in columns:
        pair = _take(post, columns[joined], read_pair)
        if pair is None:
            joined = ""
        else:
            post.extra[lat], post.extra[lon] = pair[::-1] if joined == "point" else pair
    if joined or "lat" in columns or "lon" in columns:
        first, second = post.extra.get(lat), post.extra.get(lon)
        post.lat, post.lon = read_lat(first), read_lon(second)
        if post.lat is None and None not in (swapped := [read_lon(first), read_lat(second)]):
            post.lon, post.extra[SWAPPED] = None, swapped
            post.notes.append(_("Its latitude and longitude seem swapped, so it has no position."))
            del post.extra[lat], post.extra[lon]
        else:
            _take(post, lat, lambda __: post.lat)
            _take(post, lon, lambda __: post.lon)
    if "box" in columns and post.lat is None:
        post.box = _take(post, columns["box"], read_box)


def _media(cells: Iterable[object]) -> list[str]:
    """The names and addresses among them. Their columns also stay in `extra`."""
    names = []
    for cell in cells:
        for each in _BETWEEN_MEDIA.split(cell) if isinstance(cell, str) else cell if isinstance(cell, list) else [cell]:
            if isinstance(each, dict):
                each = next((each[key] for key in ("url", "path", "file", "name") if each.get(key)), None)
            if isinstance(each, str) and _MEDIUM.search(name := each.strip("[]\"' \t\r\n")):
                names.append(name)
    return list(dict.fromkeys(names))
