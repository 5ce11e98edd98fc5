"""A project's items: its posts, or their mentions, or their authors. Text is masked as the project asks."""

from datetime import datetime
from typing import Annotated, Any, TypedDict, cast

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.actions import importing
from annotate.api.paging import Page, Paging
from annotate.api.routes.events import event_of
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose, shape
from annotate.errors import Refused
from annotate.kinds.base import Answer
from annotate.models import Decision, Import, Item, Member, PastDecision, Role
from annotate.queries.posts import matching, views_of
from annotate.queries.shown import Shown

MOST_APPENDED = 1000


class Mention(TypedDict):
    start: int
    end: int
    text: str
    type: str


def _text(item: Item) -> str:
    return Shown(item).text


def _subject(item: Item) -> Mention | None:
    return cast(Mention | None, Shown(item).subject)


def _post(item: Item) -> str | None:
    return Shown(item).post_id


def _posted_at(item: Item) -> datetime | None:
    return Shown(item).posted_at


def _pseudonym(item: Item) -> str | None:
    return Shown(item).pseudonym


def _silver(item: Item) -> Answer | None:
    return Shown(item).listed(item.silver.answer) if item.is_silver else None


def _answer(verdict: Decision | PastDecision) -> Answer | None:
    return Shown(verdict.item).listed(verdict.answer)


_VERDICT: dict[str, Any] = {"answer": _answer, "reasons": list[str], "made_by": Member | None}
expose(Decision, "method made_at", **_VERDICT, follows="source_id")
expose(PastDecision, "method made_at", **_VERDICT)
Listed = Annotated[
    Item,
    shape(
        "Item",
        Item,
        "id state flagged gold audit withdrawn",
        event="post.event_id",
        post=_post,
        posted_at=_posted_at,
        pseudonym=_pseudonym,
        text=_text,
        subject=_subject,
        decision=Decision | None,
        silver=_silver,
    ),
]


def to_list(items: QuerySet[Item]) -> QuerySet[Item]:
    """With all that `Listed` reads. They must come from `project.items`, which knows their project."""
    return items.select_related("post", "author", "silver", "decision__made_by__user")


@route("GET", "items/", Role.REVIEWER)
def list_items(
    member: Member,
    paging: Paging,
    words: Annotated[str, Rules(max_length=200, help_text="Words, a post's id, or an author's pseudonym.")] = "",
    view: Annotated[str, Rules(help_text="A state, or undecided, silver, flagged, audit, gold and so on.")] = "",
    label: Annotated[str, Rules(help_text="A label's code.")] = "",
    event: Id | None = None,
    follows: Annotated[Id | None, Rules(help_text="The item whose decision they share.")] = None,
) -> Page[Listed]:
    """Lists and searches them, each with its decision. `silver` is the model's label, which is never a decision."""
    project = member.project
    for name, given, known in (("view", view, dict(views_of(project))), ("label", label, project.codes)):
        if given and given not in known:
            raise Refused(_("{name}: Choose from {known}.").format(name=name, known=", ".join(known)))
    found = matching(project, words, event_of(member, event) if event else None, view, label, follows)
    return paging.by_id(to_list(found))


@route("POST", "posts/", Role.LEAD, status=201)
def append_posts(
    member: Member,
    posts: Annotated[list[dict[str, Any]], Rules(min_length=1, max_length=MOST_APPENDED)],
    event_name: Annotated[str, Rules(max_length=200, help_text="Needed if the project has several events.")] = "",
    posts_only: bool = False,
    label_column: str = "",
) -> Import:
    """Adds posts at once, with no worker, while people label. Sending the same posts again adds nothing.

    Each is what a line of a JSON Lines file may be: `id`, `text`, `created_at`, `author`, `lat` and `lon`, or a tweet.
    The reply is an import, whose problems can be listed and which can be undone.
    """
    choices = importing.Choices(event_name=event_name, posts_only=posts_only, label_column=label_column)
    return importing.append_rows(member.user, member.project, posts, choices)
