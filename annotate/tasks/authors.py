"""Prepares a project's authors: their clusters, homes and zones, and then the cohort.

Only those are worked out again whose posts, event, sieve or settings have changed, a batch of posts at a time.
"""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from django.db.models import Count, Max, Min
from django.utils.translation import gettext as _

from annotate.actions.authors import add_authors, follow_cohort, store_tracks
from annotate.actions.locking import Turns, wake_authors
from annotate.jobs.awaiting import see_through
from annotate.jobs.running import Attempt
from annotate.models import Event, Project
from annotate.queries.authors import centre_of_posts, entries_of, epoch, marked_centre, timeline_posts, zones_of
from annotate.queries.cohort import cautions, in_words
from annotate.queries.sifting import sieve_of, verdicts
from annotate.tasks.tracks import track_of
from learning.evacuation.timeline import Entry, Rules, Timeline

_MOST_AUTHORS = 500
_MOST_POSTS = 10_000


class _Poster(NamedTuple):
    handle: str
    posts: int
    first_post: int
    last_post: int


def run(attempt: Attempt) -> None:
    for event in attempt.project.events.all():
        _prepare(attempt, event)


def prepare_now(project: Project) -> None:
    """For a command, which may have no worker beside it. It does nothing where items are not authors."""
    if project.kind.by_author:
        see_through(wake_authors(project))
        project.refresh_from_db()


def prepare_and_report(project: Project) -> list[str]:
    """The cohort's figures, and what a lead has to mend. Nothing where items are not authors."""
    prepare_now(project)
    return [in_words(project), *cautions(project)] if project.kind.by_author else []


def _prepare(attempt: Attempt, event: Event) -> None:
    project, turns = attempt.project, Turns(attempt.project)
    counted = (
        timeline_posts(event.pk).values_list("author").annotate(Count("pk"), Min("pk"), Max("pk")).order_by("author")
    )
    posters = [_Poster(*row) for row in counted]
    total, done = sum(poster.posts for poster in posters), 0
    rules = Rules.of(project.settings)
    centre = marked_centre(event) or centre_of_posts(event, total)
    blank = Timeline([], epoch(event.onset), centre, event.time_zone)
    sieve = sieve_of(project)
    setup = rules, blank, event.revision, sieve and (sieve.source_id, sieve.codes, sieve.threshold, sieve.by_model)
    digest = blake2b(repr(setup).encode(), digest_size=16).hexdigest()

    for batch in _batches(posters):
        with turns.writing() as locked, attempt.publishing():
            authors, __ = add_authors(locked, event, {poster.handle: poster.first_post for poster in batch})
        bases = {one.handle: f"{digest}:{one.posts}:{one.last_post}:{authors[one.handle].siftings}" for one in batch}
        stale = [author for author in authors.values() if author.basis != bases[author.handle]]
        entries = _sifted(project, entries_of(event.pk, [author.handle for author in stale]))
        tracks = [track_of(author, blank._replace(entries=entries[author.handle]), rules) for author in stale]
        for author, zone in zip(stale, zones_of(event, [author.home for author in stale]), strict=True):
            author.zone, author.basis = zone, bases[author.handle]
        done += sum(poster.posts for poster in batch)
        with turns.writing() as locked:
            attempt.report(_("Preparing the authors of {event}").format(event=event)[:200], done, total)
            store_tracks(locked, tracks)
            follow_cohort(locked, [author.pk for author in authors.values()])


def _sifted(project: Project, entries: dict[str, list[Entry]]) -> dict[str, list[Entry]]:
    """Keywords are left to judge the posts on which no sieve has a say."""
    if judged := verdicts(project, [entry.key for own in entries.values() for entry in own]):
        for own in entries.values():
            own[:] = [entry._replace(relevant=judged.get(entry.key)) for entry in own]
    return entries


def _batches(posters: Sequence[_Poster]) -> Iterator[list[_Poster]]:
    batch: list[_Poster] = []
    posts = 0
    for poster in posters:
        batch.append(poster)
        posts += poster.posts
        if len(batch) >= _MOST_AUTHORS or posts >= _MOST_POSTS:
            yield batch
            batch, posts = [], 0
    if batch:
        yield batch
