"""Erases an author, and all that was derived from them. It outranks every promise to keep things.

The posts go last, and every step can be taken again, so asking once more finishes an erasure that was cut short.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import connection, transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from annotate import digests
from annotate.actions.bulk import insert_rows
from annotate.actions.erasure_files import drop_uploads, scrub_names, scrub_reports
from annotate.actions.erasure_items import erase_items
from annotate.actions.erasure_models import drop_learning, restart_jobs
from annotate.actions.indexing import delete_posts
from annotate.actions.locking import wake_authors, writing
from annotate.actions.logbook import log
from annotate.actions.media_removal import delete_media
from annotate.actions.releases import withdraw
from annotate.actions.tuning import start_if_possible
from annotate.errors import NotFound, Unavailable
from annotate.models import (
    Caption,
    Deed,
    Erased,
    Erasure,
    Event,
    Frame,
    ImpactCount,
    Lens,
    Placement,
    Post,
    Project,
    Release,
)
from annotate.queries.access import OPERATOR, Actor, is_administrator
from annotate.queries.authors import pseudonym_of
from annotate.queries.erasure import Footprint, batches, find_author, search_again
from annotate.queries.releases import JOB

_TRIES = 5
_NOBODY = gettext_lazy(
    "Nothing of that author was found. Give their id as the imported file has it, or the id of one of their posts."
)


@dataclass
class Outcome:
    """It names nobody."""

    posts: int = 0
    items: int = 0
    media: int = 0
    rows: int = 0  # Of imports' reports.
    uploads: int = 0
    releases: list[Release] = field(default_factory=list)
    projects: set[Project] = field(default_factory=set)
    retraining: set[Project] = field(default_factory=set)  # Their models are being made again.

    def __str__(self) -> str:
        return gettext_noop(
            "Posts: {posts:,}. Items: {items:,}. Pictures and clips: {media:,}. "
            "Rows of import reports: {rows:,}. Waiting uploads: {uploads:,}. Releases withdrawn: {releases:,}. "
            "Projects to retrain: {projects:,}."
        ).format(
            posts=self.posts,
            items=self.items,
            media=self.media,
            rows=self.rows,
            uploads=self.uploads,
            releases=len(self.releases),
            projects=len(self.retraining),
        )


def erase_author(
    actor: Actor, project: Project, *, author: str = "", post: str = "", events: Collection[str] = ()
) -> Outcome:
    """Takes what `find_author` does, and reaches every project that uses those events' posts, whoever leads it."""
    found = find_author(actor, project, author=author, post=post, events=events)
    around = found.surroundings()
    _overwrite_what_is_deleted()
    outcome = Outcome(rows=scrub_reports(found))
    if not (found.posts or found.quoting or outcome.rows or found.releases(around)):
        raise NotFound(_NOBODY)
    erasure = _bar(actor, found)
    tuned: set[Project] = set()
    for __ in range(_TRIES):
        for each in found.projects():  # An import's batch that began before the bar ends first.
            with writing(each):
                pass
        search_again(found)
        _note(erasure, found)
        projects = found.projects()
        outcome.projects |= projects
        tuned |= _erase_from(projects, found, outcome)
        for each in around | projects:
            with writing(each):
                restart_jobs(each, JOB)
        for release in found.releases(around | projects):
            with writing(release.project):
                withdraw(release)
            outcome.releases.append(release)
        outcome.uploads += drop_uploads(projects | {project})
        scrub_names(found, around | projects)
        try:
            _delete_posts(project, found, outcome)
            break
        except ProtectedError:  # A feed or a sieve gave one of them an item meanwhile.
            continue
    else:
        raise Unavailable(_("Other projects keep taking this author's posts. Erase them again in a moment, to finish."))
    for each in outcome.projects | {project}:
        log(
            actor,
            Deed.DELETION,
            each,
            gettext_noop("Erased an author. {what}").format(what=outcome)
            if each == project
            else gettext_noop("Erased an author"),
        )
        if each.kind.by_author:
            wake_authors(each)
    for each in tuned:
        start_if_possible(each)
    _empty_journal()
    return outcome


@transaction.atomic
def _bar(actor: Actor, found: Footprint) -> Erasure:
    erasure = Erasure.objects.create(
        made_by=None if actor is OPERATOR else actor,
        onward=found.onward,
        everywhere=found.onward and is_administrator(actor),
    )
    erasure.events.set(found.events)
    _note(erasure, found)
    return erasure


@transaction.atomic
def _note(erasure: Erasure, found: Footprint) -> None:
    new = found.traces - set(erasure.digests.values_list("digest", flat=True))
    insert_rows(Erased, {"digest": sorted(new)}, erasure=erasure.pk)


def _erase_from(projects: Collection[Project], found: Footprint, outcome: Outcome) -> set[Project]:
    """Returns the projects that lost a fine-tune. Models go first too, since only the items tell which learned."""
    read = {pair for items in found.items() for pair in items.values_list("project", "changed")}
    sources = {project for project, __ in read}, {project for project, changed in read if changed}
    before = drop_learning(projects, *sources)
    for project in projects:
        with writing(project) as locked:
            outcome.items += erase_items(locked, found)
            _forget_placements(locked, found)
    after = drop_learning(projects, *sources)
    outcome.retraining |= before.fast | after.fast
    return before.tuned | after.tuned


def _forget_placements(project: Project, found: Footprint) -> None:
    names = {event.pk: event.name for event in found.events}
    places = {(names[post.event], post.external_id) for post in found.posts.values()}
    if project.kind.by_author:
        handles = {found.handle} | {post.author for post in found.posts.values() if found.is_theirs(post)}
        places |= {(event, pseudonym_of(project, event, handle)) for event in names.values() for handle in handles}
    for batch in batches(digests.of_place(*place) for place in places):
        Placement.objects.filter(project=project, post__in=batch).delete()


@transaction.atomic
def _delete_posts(project: Project, found: Footprint, outcome: Outcome) -> None:
    list(
        Event.objects.select_for_update(no_key=True)
        .filter(pk__in=[event.pk for event in found.posts_by_event])
        .order_by("pk")
    )
    media = delete_media(found.posts)
    # `predict` keeps the captions of a file's pictures, and nothing says whose those were.
    Caption.objects.exclude(digest__in=Frame.objects.values("digest")).delete()
    for batch in batches(found.posts):
        delete_posts(project, batch)
    for derived in (Lens, ImpactCount):  # The map's marks and the hourly counts are made again when they are read.
        derived.objects.filter(event__in=found.posts_by_event).delete()
    for post in found.quoting.values():
        theirs = found.fields_in(post)
        Post.objects.filter(pk=post.pk).update(
            extra={name: post.extra[name] for name in post.extra if name not in theirs}
        )
    outcome.posts, outcome.media = len(found.posts), media


def _overwrite_what_is_deleted() -> None:
    """SQLite would otherwise leave it in the file's free pages."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA secure_delete=ON")


def _empty_journal() -> None:
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
