"""Bluesky posts: views, feed entries and threads from its API, a repository's records, and Jetstream's events."""

from collections.abc import Iterator
from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Fields, Numbered
from annotate.formats.readers.base import Shape, at, named, objects
from annotate.wording import gettext as _

_POST = "app.bsky.feed.post"


def _fits(row: Fields) -> bool:
    if "time_us" in row:
        return str(row.get("did")).startswith("did:")
    return str(_view(row).get("uri")).startswith("at://") and isinstance(_record(_view(row)), dict)


def _view(row: Fields) -> Fields:
    return view if isinstance(view := at(row, "thread", "post") or row.get("post"), dict) else row


def _posts(rows: Numbered, label_column: str) -> Numbered:
    for number, row in rows:
        yield from ((number, each) for each in (_thread(row["thread"]) if at(row, "thread", "post") else [row]))


def _thread(asked: Fields) -> Iterator[Fields]:
    """Each post comes before its replies. One that is blocked or deleted stands in the thread with no view."""
    waiting = [asked]
    while isinstance(parent := waiting[-1].get("parent"), dict):
        waiting.append(parent)
    while waiting:
        entry = waiting.pop()
        waiting += reversed(objects(entry.get("replies")))
        if isinstance(entry.get("post"), dict):
            yield entry["post"]


def _record(view: Fields) -> Any:
    return view.get("record") or view.get("value") or at(view, "commit", "record")


def _fields(row: Fields) -> Fields:
    view, address = _view(row), _view(row).get("uri")
    record = _record(view)
    if "time_us" in view:
        if at(view, "commit", "collection") != _POST or not record:
            raise Refused(_("It is a stream's event that brings no post, such as a like or a deletion."))
        address = f"at://{view.get('did')}/{_POST}/{at(view, 'commit', 'rkey')}"
    embed = at(view, "embed", "media") or at(view, "embed")
    media = [each.get("fullsize") for each in objects(at(embed, "images"))] + [at(embed, "playlist")]
    return named(
        view,
        id=address,
        text=at(record, "text"),
        # The Python client writes names in snake case.
        created_at=at(record, "createdAt") or at(record, "created_at"),
        user_id=at(view, "author", "did") or str(address).removeprefix("at://").partition("/")[0],
        in_reply_to_id=at(record, "reply", "parent", "uri"),
        media=list(filter(None, media)),
    )


SHAPE = Shape(title="Bluesky", fits=_fits, posts=_posts, fields=_fields)
