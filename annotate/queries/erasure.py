"""Finds what is an author's, for erasing it, and the rows of a file that would bring them back."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate import digests
from annotate.errors import NotFound, Refused
from annotate.folding import fingerprint, fold
from annotate.formats.embedding import REPOSTS, TELLING, account_names, fields_naming
from annotate.formats.fields import check_storable
from annotate.formats.limits import MAX_ID
from annotate.models import Erased, Erasure, Event, Item, Post, Project, Release, Role
from annotate.privacy import mask
from annotate.queries.access import Actor, authorise, usable_events
from annotate.queries.releases import entries_of

_BATCH = 500
_SERIAL = re.compile(
    r"\d{1,5}"
)  # A data set numbers its own authors so, and the next one gives that number to another.


class Found(NamedTuple):
    """A post that is to be erased."""

    pk: int
    event: int
    external_id: str
    text: str
    author: str
    extra: dict[str, Any]

    @property
    def marks(self) -> set[int]:
        """Its digests, as it is and as a pseudonymised export has it."""
        texts = {self.text, mask(self.text)} - {""}
        return {digests.of_post(self.external_id, fingerprint(fold(text))) for text in texts}


@dataclass
class Footprint:
    """An author, in the events that are searched."""

    events: list[Event]
    onward: bool  # They are the same person in events yet to come.
    handle: str = ""  # Empty if they are known only by a post that names no author.
    posts: dict[int, Found] = field(default_factory=dict)  # Theirs, other imports' copies of those, and retweets.
    names: set[str] = field(
        default_factory=set
    )  # Of their account, with `handle`. Another file may give any as the author.
    quoting: dict[int, Found] = field(default_factory=dict)  # Other people's posts, whose other fields hold them.

    def is_theirs(self, post: Found) -> bool:
        return digests.plain_handle(post.author) in map(digests.plain_handle, self.names)

    def fields_in(self, post: Found) -> set[str]:
        names = set(map(digests.plain_handle, self.names))
        return fields_naming(post.extra, lambda name: digests.plain_handle(name) in names)

    @property
    def traces(self) -> set[int]:
        marks = {mark for post in self.posts.values() for mark in post.marks}
        return marks | {digest(name) for name in self.names for digest in (digests.of_author, digests.of_retweets)}

    @property
    def posts_by_event(self) -> dict[Event, int]:
        counts = Counter(post.event for post in self.posts.values())
        return {event: counts[event.pk] for event in self.events if counts[event.pk]}

    def items(self) -> Iterator[QuerySet[Item]]:
        return (Item.objects.filter(post__in=batch) for batch in batches(self.posts))

    def projects(self) -> set[Project]:
        """Those that use an event in which they posted, or have an item of theirs."""
        ids = {project for items in self.items() for project in items.values_list("project", flat=True).distinct()}
        return set(Project.objects.filter(Q(pk__in=ids) | Q(events__in=self.posts_by_event)))

    def surroundings(self) -> set[Project]:
        """Those that use any of the events, or once did."""
        return {
            each
            for use in ("events", "imports__event")
            for each in Project.objects.filter(**{f"{use}__in": self.events})
        }

    def releases(self, projects: Iterable[Project]) -> list[Release]:
        """By their manifests, since a release keeps a post whose import has since been undone."""
        traces, names = self.traces, {event.pk: event.name for event in self.events}
        events = set(names.values())

        def holds_them(release: Release) -> bool:
            posts = [*self.posts.values(), *(self.quoting.values() if release.identified else ())]
            places = {(names[post.event], post.external_id) for post in posts}
            return any(
                entry[:2] in places or (entry.event in events and not traces.isdisjoint(entry.traces))
                for entry, __ in entries_of(release)
            )

        ready = Release.objects.filter(project__in=projects, state=Release.State.READY).defer("card")
        return list(filter(holds_them, ready.select_related("project")))


def find_author(
    actor: Actor, project: Project, *, author: str = "", post: str = "", events: Collection[str] = ()
) -> Footprint:
    """By their id, handle or pseudonym, or by the id of a post of theirs in this project's events.

    It searches the events of every project that the actor leads, or those of them that are named. An id that is only
    a small number is looked for in this project's alone.
    """
    authorise(actor, project, Role.LEAD)
    author, post = author.strip(), post.strip()
    check_storable([author, post, *events])
    if bool(digests.plain_handle(author)) == bool(post) or len(author + post) > MAX_ID + 1:
        raise Refused(_("Give either the author, by id, handle or pseudonym, or the id of one of their posts."))
    searched = [event for event in usable_events(actor) if not events or event.name in events]
    if unknown := set(events) - {event.name for event in searched}:
        raise NotFound(_("There is no event “{unknown}” in a project that you lead.").format(unknown=min(unknown)))
    found = Footprint(searched, onward=not events)
    if post:
        own = _rows(Post.objects.filter(event__in=searched, event__projects=project, external_id=post))
        authors = {each.author for each in own.values()} - {""}
        if not own:
            raise NotFound(_("No post of this project's events has that id."))
        if len(authors) > 1 or (not authors and len({each.event for each in own.values()}) > 1):
            raise Refused(_("Several posts have that id. Give the author, or name the event."))
        found.handle, found.posts = min(authors, default=""), own
    else:
        found.handle = project.authors.filter(pseudonym=author).values_list("handle", flat=True).first() or author
    if found.handle and not found.handle.isdigit():
        found.handle = _id_behind(found.handle, project, searched)
    if not events and _SERIAL.fullmatch(found.handle):
        found.events, found.onward = list(project.events.all()), False
    search_again(found)
    # A pseudonymised copy names no author, but its original does.
    if not found.handle and len(authors := {each.author for each in found.posts.values()} - {""}) == 1:
        return find_author(actor, project, author=authors.pop(), events=events)
    return found


def search_again(found: Footprint) -> None:
    """Adds the posts that it lacks."""
    posts = Post.objects.filter(event__in=found.events)
    if handle := found.handle.strip().removeprefix("@"):
        found.posts |= _rows(posts.filter(_by(handle)))
        own = [each for each in found.posts.values() if digests.plain_handle(each.author) == handle.casefold()]
        found.names |= {handle, *(name for each in own for name in account_names(each.extra))}
    for name in found.names:
        found.posts |= _rows(posts.filter(_by(name) | Q(folded__startswith=fold(f"RT @{name}:"))))
    written = posts.alias(written=Cast("extra", TextField()))
    for name in (name for name in found.names if len(name) >= TELLING):
        for each in _rows(written.filter(written__icontains=name)).values():
            if each.pk not in found.posts and (fields := found.fields_in(each)):
                (found.posts if fields & REPOSTS else found.quoting)[each.pk] = each
    traces, places = found.traces, {(each.event, each.external_id) for each in found.posts.values()}
    for ids in batches({external_id for __, external_id in places}):
        for each in _rows(posts.filter(external_id__in=ids)).values():
            variant = (each.event, each.external_id) in places and not each.author
            if variant or not traces.isdisjoint(each.marks):
                found.posts[each.pk] = each


def barred(project: Project, event_id: int) -> set[int]:
    """The digests that an import into this event must not bring."""
    led = Q(made_by__memberships__project=project, made_by__memberships__role=Role.LEAD, onward=True)
    erasures = Erasure.objects.filter(Q(everywhere=True) | Q(events=event_id) | led)
    return set(Erased.objects.filter(erasure__in=erasures).values_list("digest", flat=True))


def batches(values: Iterable[Any]) -> Iterator[list[Any]]:
    return chunked(values, _BATCH)


def _id_behind(name: str, project: Project, events: Collection[Event]) -> str:
    """A person goes by their handle, but a platform's file gives an id as the author, and the handle beside it."""
    posts, own = Post.objects.filter(event__in=events), set(project.events.values_list("pk", flat=True))
    is_author = posts.filter(_by(name)).exists()
    holding = posts.alias(written=Cast("extra", TextField()))
    if name.isascii():  # SQLite stores other letters of JSON as escapes.
        holding = holding.filter(written__icontains=name.removeprefix("@"))
    ids = {
        author
        for event, author, extra in holding.exclude(author="").values_list("event", "author", "extra").iterator()
        if digests.plain_handle(name) in map(digests.plain_handle, account_names(extra))
        and digests.plain_handle(name) != digests.plain_handle(author)
        and not (_SERIAL.fullmatch(author) and (is_author or event not in own))
    }
    if len(ids) > 1 and not is_author:
        raise Refused(_("Several accounts have had that handle. Give the id of one of their posts, or name the event."))
    return ids.pop() if len(ids) == 1 else name


def _by(name: str) -> Q:
    plain = name.removeprefix("@")
    return Q(author__iexact=plain) | Q(author__iexact=f"@{plain}")


def _rows(posts: QuerySet[Post]) -> dict[int, Found]:
    return {row[0]: Found._make(row) for row in posts.values_list(*Found._fields)}
