"""Gives posts their pictures and clips: first the names, with each batch of an import, and then the files."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet
from more_itertools import chunked

from annotate.actions.bulk import insert_rows
from annotate.actions.captions import media_changed
from annotate.actions.locking import Turns
from annotate.actions.media_files import attach
from annotate.errors import Refused
from annotate.formats.media.finding import Listing, Places
from annotate.formats.records import printable
from annotate.models import Attachment, Import, Post, Project
from annotate.queries.media import ADDRESS, counts_of_import, shown_name

MOST_NAMES = 100  # Of one row.
_LONGEST_NAME = 1000
_BATCH = 200
_PROBLEMS_TOLD = 200

Progress = Callable[[int, int], object]  # (names looked for, names in all)


@dataclass(frozen=True)
class Gathered:
    summary: str
    problems: list[str]

    def __str__(self) -> str:
        return self.summary


class Outcome(NamedTuple):
    attachment: int
    stored: bool
    failed: bool


def name_media(upload: Import, names: Iterable[tuple[int, Sequence[str]]]) -> None:
    """Notes the names that each post, given by its id, lacks. The caller holds `writing(project)`."""
    wanted = dict.fromkeys((post, name[:_LONGEST_NAME]) for post, own in names for name in own[:MOST_NAMES] if name)
    if not wanted:
        return
    known = Attachment.objects.filter(post__in={post for post, _ in wanted})
    present = {(post, name): pk for pk, post, name in known.values_list("pk", "post", "name")}
    # This import may have the file that an earlier one lacked.
    known.filter(pk__in=[present[pair] for pair in wanted if pair in present], medium=None).update(upload=upload)
    new = [pair for pair in wanted if pair not in present]
    insert_rows(Attachment, {"post": [post for post, _ in new], "name": [name for _, name in new]}, upload=upload.pk)


def gather_media(project: Project, places: Places, upload: Import, progress: Progress | None = None) -> Gathered:
    """Stores the files that an import's posts name. It takes its own locks."""
    if not places.given and not upload.attachments.exists():
        return Gathered("", [])
    problems = []
    of_event = Attachment.objects.filter(post__event=upload.event_id)
    try:
        with Listing(places, of_event.values_list("name", flat=True).iterator()) as listing:
            name_by_id(project, listing, Post.objects.filter(event=upload.event_id), upload)
            waiting = upload.attachments.filter(medium=None)
            total = waiting.count()
            with closing(fill(listing, waiting)) as outcomes:
                for done, outcome in enumerate(outcomes, 1):
                    if progress and (outcome.stored or outcome.failed):
                        progress(done, total)
    except Refused as refusal:  # The posts are in, whatever is wrong with their media.
        problems.append(str(refusal))
    failed = upload.attachments.exclude(problem="").order_by("pk")[:_PROBLEMS_TOLD]
    problems += [f"{shown_name(project, each.name)}: {each.problem}" for each in failed]
    return Gathered(counts_of_import(upload), problems)


def name_by_id(project: Project, listing: Listing, posts: QuerySet[Post], upload: Import | None = None) -> None:
    """Only where no post names a file: otherwise one that is left over would be taken for some post’s."""
    if not listing.given or Attachment.objects.filter(post__in=posts, by_id=False).exclude(ADDRESS).exists():
        return
    owners = listing.called_after(posts.filter(variant=0).values_list("pk", "external_id").iterator())
    rows = (Attachment(post_id=post, name=printable(name), by_id=True, upload=upload) for name, post in owners.items())
    turns = Turns(project)
    for batch in chunked(rows, _BATCH):
        with turns.writing():
            Attachment.objects.bulk_create(batch, ignore_conflicts=True)


def fill(listing: Listing, waiting: QuerySet[Attachment], after: int = 0) -> Generator[Outcome]:
    """Looks for each attachment's file, in order. Close it when leaving early, so that the models are told."""
    while batch := list(waiting.filter(pk__gt=after).order_by("pk").values_list("pk", "post", "name")[:_BATCH]):
        changed = set()
        try:
            for after, post, name in batch:
                try:
                    entry = listing.find(name)
                    if entry:
                        attach(after, entry)
                        changed.add(post)
                except Refused as refusal:
                    waiting.filter(pk=after).update(problem=printable(str(refusal)))
                    yield Outcome(after, stored=False, failed=True)
                else:
                    yield Outcome(after, stored=entry is not None, failed=False)
        finally:
            media_changed(changed)
