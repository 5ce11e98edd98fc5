"""Keeps a lens in step with its projects. It reads with no lock held, and writes only if nobody else has."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from secrets import token_hex
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from more_itertools import chunked

from annotate.actions.locking import writing
from annotate.formats.mark_blocks import POSTS_A_BLOCK, Block, Mark
from annotate.models import Lens, Project
from annotate.queries.crisis_map.following import Bookmark, awake_lenses, bookmark_now, bookmark_of, rules_of
from annotate.queries.crisis_map.readings import marks_of, posts_of
from annotate.queries.crisis_map.scope import Scope

_BATCH = 2 * POSTS_A_BLOCK
_STIRRINGS = 10
_NO_END = 2**62


class _Step(NamedTuple):
    posts: set[int]
    cleared: range  # Marks of these post ids go, whether or not the posts are still there.
    followed: dict[str, Bookmark]
    swept: int | None


def follow(lens_id: int, seconds: float) -> bool:
    """Works for about that long, and says whether there is more to do."""
    ends = time.monotonic() + seconds
    while _take_step(lens_id):
        if time.monotonic() > ends:
            return True
    return False


def _take_step(lens_id: int) -> bool:
    lens = Lens.objects.select_related("event").filter(pk=lens_id).first()
    if lens is None:
        return False
    scope = Scope(lens.event, list(lens.projects.order_by("pk")))
    if scope.key != lens.key:  # A lead has changed what it may show.
        lens.delete()
        return False
    step = _plan(lens, scope)
    if not (
        step.posts or step.cleared or any(bookmark_of(lens, p) != step.followed[str(p.pk)] for p in scope.projects)
    ):
        _drop_stirrings(scope)
        return False
    blocks = dict(_changed_blocks(lens, scope, step))
    revision = token_hex(8) if blocks else lens.revision
    with transaction.atomic():
        unmoved = Lens.objects.filter(pk=lens.pk, turn=lens.turn)
        if unmoved.update(turn=F("turn") + 1, followed=step.followed, swept=step.swept, revision=revision):
            lens.blocks.filter(number__in=blocks).delete()
            lens.blocks.bulk_create(
                lens.blocks.model(lens=lens, number=number, revision=revision, **block.stored())
                for number, block in blocks.items()
                if block.rows.size
            )
    return True


def _plan(lens: Lens, scope: Scope) -> _Step:
    posts: set[int] = set()
    followed, swept = {}, lens.swept
    for project in scope.projects:
        bookmark = bookmark_of(lens, project)
        if bookmark and bookmark.rules == rules_of(project):
            followed[str(project.pk)] = _read_on(project, bookmark, posts)
        else:
            with writing(project) as locked:  # A write that began before the lens was awake ends first.
                followed[str(project.pk)], swept = bookmark_now(locked), 0
    if swept is None:
        return _Step(posts, range(0), followed, None)
    ahead = list(posts_of(scope).filter(pk__gt=swept).order_by("pk").values_list("pk", flat=True)[:_BATCH])
    last = ahead[-1] if len(ahead) == _BATCH else None
    return _Step(posts.union(ahead), range(swept + 1, last + 1 if last else _NO_END), followed, last)


def _read_on(project: Project, bookmark: Bookmark, posts: set[int]) -> Bookmark:
    """Adds the posts of the project's next changes."""
    changed = list(
        project.items.filter(changed__gt=bookmark.clock).order_by("changed").values_list("changed", "post")[:_BATCH]
    )
    new = list(project.items.filter(pk__gt=bookmark.item).order_by("pk").values_list("pk", "post")[:_BATCH])
    stirred = list(
        project.stirrings.filter(pk__gt=bookmark.stirring).order_by("pk").values_list("pk", "posts")[:_STIRRINGS]
    )
    posts.update((post for _, post in changed + new), *(batch for _, batch in stirred))
    clock = changed[-1][0] if changed else bookmark.clock
    return bookmark._replace(
        clock=clock if len(changed) == _BATCH else max(clock, project.clock),
        item=new[-1][0] if new else bookmark.item,
        stirring=stirred[-1][0] if stirred else bookmark.stirring,
    )


def _changed_blocks(lens: Lens, scope: Scope, step: _Step) -> Iterator[tuple[int, Block]]:
    posts, cleared = sorted(step.posts), step.cleared
    fresh: defaultdict[int, list[Mark]] = defaultdict(list)
    for batch in chunked(posts, _BATCH):
        for mark in marks_of(scope, batch):
            fresh[mark.post // POSTS_A_BLOCK].append(mark)
    stored = lens.blocks.filter(number__in={post // POSTS_A_BLOCK for post in posts})
    if cleared:
        stored |= lens.blocks.filter(number__range=(cleared[0] // POSTS_A_BLOCK, cleared[-1] // POSTS_A_BLOCK))
    for row in stored:
        old = Block.read(row.rows, row.legend)
        staying = [mark for mark in old.marks() if mark.post not in step.posts and mark.post not in cleared]
        if not old.equals(new := _block(staying + fresh.pop(row.number, []))):
            yield row.number, new
    yield from ((number, _block(marks)) for number, marks in fresh.items())


def _block(marks: Collection[Mark]) -> Block:
    return Block.of(sorted(marks, key=lambda mark: mark.post))


def _drop_stirrings(scope: Scope) -> None:
    """Those that every lens which is awake has read. One that has no bookmark yet will read everything."""
    for project in scope.projects:
        bookmarks = [bookmark_of(lens, project) for lens in awake_lenses(project)]
        read = project.stirrings.filter(pk__lte=min((each.stirring if each else 0 for each in bookmarks), default=0))
        if read.exists():
            read.delete()
