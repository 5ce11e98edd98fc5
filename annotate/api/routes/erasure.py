"""Erasing an author. Both are a POST, so that no address or access log holds a handle."""

from typing import Annotated, TypedDict

from annotate.actions import erasure
from annotate.api.routing import route
from annotate.api.shapes import Name, Rules
from annotate.models import Member, Role
from annotate.queries.erasure import find_author

Author = Annotated[str, Rules(help_text="Their id or handle as the imported file has it, or their pseudonym.")]
Post = Annotated[str, Rules(help_text="Or the id of one of their posts.")]
Events = Annotated[tuple[Name, ...], Rules(max_length=1000, help_text="Only in the events of these names.")]


class Footprint(TypedDict):
    posts_by_event: dict[str, int]
    projects: int
    releases: int


class Erased(TypedDict):
    posts: int
    items: int
    media: int
    rows: int
    uploads: int
    releases: int
    retraining: int


@route("POST", "erasure/preview/", Role.LEAD)
def preview_erasure(member: Member, author: Author = "", post: Post = "", events: Events = ()) -> Footprint:
    """What an erasure would reach. Nothing is changed."""
    found = find_author(member.user, member.project, author=author, post=post, events=events)
    return Footprint(
        posts_by_event={event.name: count for event, count in found.posts_by_event.items()},
        projects=len(found.projects()),
        releases=len(found.releases(found.surroundings())),
    )


@route("POST", "erasure/", Role.LEAD)
def erase_author(member: Member, author: Author = "", post: Post = "", events: Events = ()) -> Erased:
    """Deletes their posts from every project that uses them, and withdraws the releases that held any. It is final."""
    done = erasure.erase_author(member.user, member.project, author=author, post=post, events=events)
    return Erased(
        posts=done.posts,
        items=done.items,
        media=done.media,
        rows=done.rows,
        uploads=done.uploads,
        releases=len(done.releases),
        retraining=len(done.retraining),
    )
