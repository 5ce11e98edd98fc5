"""A whole post, with where and when it stands to its event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from math import nan
from typing import cast

import numpy as np
from more_itertools import chunked

from annotate.formats.measured_posts import given_chances, given_situation
from annotate.formats.records import Record
from annotate.models import Event, Item, Post, Project
from annotate.queries.asking import Asked, Origin, posting
from annotate.queries.events import shapes_of
from annotate.queries.positions import Position, own_position, positions_of
from annotate.queries.situations import impacts
from learning.links.place import centre_of
from learning.protocol import Posting
from learning.relevance.crowd import Crowd
from learning.relevance.situation import Situated, Situation

_BATCH = 200

Sent = tuple[Position | None, datetime | None]


def of_items(project: Project, ids: Sequence[int]) -> dict[int, Situated]:
    postings = posting.of_items(project, ids)
    items = list(Item.objects.filter(pk__in=list(postings)).select_related("post").defer("suggestion", "options"))
    positions = positions_of(project, [item.post for item in items])
    by_event = defaultdict(list)
    for item in items:
        by_event[item.post.event_id].append(item)
    found = {}
    for event in Event.objects.filter(pk__in=list(by_event)):
        sent = [(positions[item.post_id], item.post.posted_at) for item in by_event[event.pk]]
        situations = _situations(event, _watch(event.pk, project.created_at).crowd(), sent)
        for item, situation in zip(by_event[event.pk], situations, strict=True):
            found[item.pk] = _question(postings[item.pk], situation, item.post)
    return found


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    """A file's posts count as neighbours too. With no event, nothing is known to measure against."""
    event = origin.project.events.filter(name=origin.event).first() if origin.project else None
    crowd = Crowd()
    if origin.project and event:
        records = list(records)  # A post's neighbours may stand anywhere in the file.
        known = set(event.posts.values_list("external_id", flat=True))
        new = {record.external_id: _row(record) for record in records if record.external_id not in known}
        crowd = _watch(event.pk, origin.project.created_at).crowd().joined_by(list(new.values()))
    asked = posting.of_records(records, origin)
    for batch in chunked(asked, _BATCH):
        sent = [(own_position(record), record.posted_at) for record, _ in batch]
        situations = _situations(event, crowd, sent) if event else [Situation()] * len(batch)
        for (record, (words,)), situation in zip(batch, situations, strict=True):
            assert isinstance(words, Posting)
            yield Asked(record, [_question(words, situation, record)])


def _question(words: Posting, situation: Situation, post: Post | Record) -> Situated:
    chances = given_chances(post.extra)
    return Situated(words, given_situation(post.extra), chances) if chances else Situated(words, situation)


def _situations(event: Event, crowd: Crowd, sent: Sequence[Sent]) -> list[Situation]:
    box = shapes_of(event, "sites").box
    centre = centre_of(box) if box else (nan, nan)
    return [
        Situation(km, hours, crowd.around(*_spot(at, time)), event.type, centre, bool(at and at.source == "link"))
        for (at, time), (km, hours, _) in zip(sent, impacts(event, sent), strict=True)
    ]


def _spot(position: Position | None, time: datetime | None) -> tuple[float, float, float]:
    return time.timestamp() / 3600 if time else nan, *(position[:2] if position else (nan, nan))


def _row(post: Post | Record) -> tuple[float, float, float]:
    return _spot(own_position(post), post.posted_at)


class _Watch:
    """An event's crowd, kept between steps, so that only new posts are read."""

    def __init__(self, event_id: int) -> None:
        self._posts = Post.objects.filter(event=event_id, variant=0)
        self._last, self._count, self._crowd = 0, 0, Crowd()

    def crowd(self) -> Crowd:
        last = Post.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
        if last == self._last:
            return self._crowd
        if self._posts.filter(pk__lte=self._last).count() != self._count:  # Some were removed.
            self._last, self._count, self._crowd = 0, 0, Crowd()
        new = self._posts.filter(pk__range=(self._last + 1, last))
        sent = new.values_list("posted_at", "lat", "lon", "box", named=True).iterator()
        rows = np.fromiter(map(_row, cast(Iterator[Post], sent)), (float, 3))
        self._last, self._count, self._crowd = last, self._count + len(rows), self._crowd.joined_by(rows)
        return self._crowd


@lru_cache(maxsize=32)
def _watch(event_id: int, since: datetime) -> _Watch:
    """`since` tells apart databases in which ids recur."""
    return _Watch(event_id)
