"""Keeps a project's model up with what it reads from outside the project: its events, and other projects' links."""

from collections.abc import Iterable, Iterator

from more_itertools import chunked

from annotate.actions.locking import Turns
from annotate.actions.publishing import ask_again
from annotate.models import FollowedLinks, Project
from annotate.queries.positions import link_sources

_BATCH = 1000


def ask_again_in_turns(project: Project, ids: Iterable[int]) -> Iterator[int]:
    """Yields how many are done. Answers get in between the batches."""
    turns, done = Turns(project), 0
    for batch in chunked(ids, _BATCH):
        with turns.writing() as locked:
            ask_again(locked, batch)
        yield (done := done + len(batch))


def follow_links(project: Project, source_id: int) -> None:
    source = next((each for each in link_sources(project) if each.pk == source_id), None)
    if source is None:
        return
    followed, _ = FollowedLinks.objects.get_or_create(project=project, source=source)
    posts = source.items.filter(changed__gt=followed.until).values("post")
    unplaced = project.items.filter(post__in=posts, post__lat=None)
    list(ask_again_in_turns(project, list(unplaced.values_list("pk", flat=True))))
    followed.until = source.clock
    followed.save()
