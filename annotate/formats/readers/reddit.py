"""Reddit's submissions and comments: listings from its API, and rows as Pushshift and PRAW write them."""

from collections.abc import Iterator
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Fields, Numbered
from annotate.formats.readers.base import Shape, at, named, objects, unescaped
from annotate.wording import gettext as _

_GONE = ("[deleted]", "[removed]")
_THINGS = ("Listing", "t1", "t3")
_PICTURES = "https://i.redd.it/"


def _fits(row: Fields) -> bool:
    if row.get("kind") in _THINGS:
        return isinstance(row.get("data"), dict)
    return "selftext" in row or ("subreddit" in row and ("body" in row or "title" in row) and "text" not in row)


def _posts(rows: Numbered, label_column: str) -> Numbered:
    return ((number, post) for number, row in rows for post in _thread(row))


def _thread(thing: Any) -> Iterator[Any]:
    """Each comment comes before its replies. A "more" stands for comments that were not fetched."""
    waiting = [thing]
    while waiting:
        thing = waiting.pop()
        if not isinstance(data := at(thing, "data"), dict):
            yield thing
        elif thing.get("kind") == "Listing":
            waiting += reversed(objects(data.get("children")))
        elif thing.get("kind") != "more":
            waiting += objects([data.pop("replies", None)])
            yield data


def _fields(row: Fields) -> Fields:
    """A submission's text is its title, and then its body."""
    written = [row.get(name) for name in ("title", "selftext", "body")]
    kept = [unescaped(each) for each in written if each and isinstance(each, str) and each not in _GONE]
    if not kept and any(each in _GONE for each in written):
        raise Refused(_("Its text had been deleted from Reddit."))
    address = str(row.get("url"))
    media = [address if address.startswith(_PICTURES) else at(row, "media", "reddit_video", "fallback_url")]
    return named(
        row,
        ["title", "selftext", "body", *["author"] * (row.get("author") in _GONE)],
        text="\n\n".join(kept),
        media=list(filter(None, media)),
    )


SHAPE = Shape(title="Reddit", fits=_fits, posts=_posts, fields=_fields)
