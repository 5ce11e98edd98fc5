"""Bluesky posts: views and feed entries from its API, a repository's records, and Jetstream's events."""

from typing import Any

from annotate.errors import Refused
from annotate.formats.fields import Fields
from annotate.formats.readers.base import Shape, at, named, objects

_POST = "app.bsky.feed.post"


def _fits(row: Fields) -> bool:
    if "time_us" in row:
        return str(row.get("did")).startswith("did:")
    return str(_view(row).get("uri")).startswith("at://") and isinstance(_record(_view(row)), dict)


def _view(row: Fields) -> Fields:
    return row["post"] if isinstance(row.get("post"), dict) else row


def _record(view: Fields) -> Any:
    return view.get("record") or view.get("value") or at(view, "commit", "record")


def _fields(row: Fields) -> Fields:
    view, address = _view(row), _view(row).get("uri")
    record = _record(view)
    if "time_us" in view:
        if at(view, "commit", "collection") != _POST or not record:
            raise Refused("It is a stream's event that brings no post, such as a like or a deletion.")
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


SHAPE = Shape(title="Bluesky", fits=_fits, fields=_fields)
