"""An author's timeline as the screen is given it. It holds no handle, no post's id, and nobody's answer."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from more_itertools import chunked

from annotate.errors import NotFound, Unavailable
from annotate.kinds.evacuation.concealing import concealed, likely_handles, own_names
from annotate.models import Attachment, Author, Item, Member, Track
from annotate.queries.authors import epoch, summary_of, timeline_posts
from annotate.queries.cohort import no_onset
from annotate.queries.context import item_in_view
from annotate.queries.media import shown_media
from annotate.retelling import retold
from learning.evacuation.positions import TITLES, Position

_DECIMALS = 5  # About a metre.
_LOOKED_UP = 5000


def timeline_of(member: Member, item_id: int) -> dict[str, Any]:
    """The posts are in columns, in order of time. A post's "key" is what an answer's evidence calls it."""
    project = member.project
    item, __ = item_in_view(member, item_id)
    if not project.kind.by_author:
        raise NotFound(_("This project has no timelines."))
    author = item.author
    track = Track.objects.filter(author=author).first()
    event = project.events.get(pk=author.event_id)
    posts = timeline_posts(event.pk).filter(author=author.handle)
    stored = {row[0]: row for row in posts.values_list("pk", "posted_at", "text", "lat", "lon", "box")}
    if track is None or not stored.keys() >= set(track.posts):
        raise Unavailable(_("This author's timeline is being prepared. Try again in a moment."))
    keys, times, texts, lats, lons, boxes = zip(*(stored[key] for key in track.posts), strict=True)

    def where_usable(column: Sequence[Any]) -> list[float | None]:
        usable = (fix == Position.POINT for fix in track.fixes)
        return [round(degrees, _DECIMALS) if keep else None for degrees, keep in zip(column, usable, strict=True)]

    attached = Attachment.objects.filter(post__in=posts, medium__isnull=False).values_list("post", flat=True)
    return {
        "pseudonym": author.pseudonym,
        "summary": summary_of(author),
        "caution": "" if event.onset else no_onset(event),
        "event": event.pk,
        "revision": event.revision,
        "onset": epoch(event.onset),
        "time_zone": author.time_zone,
        "home": author.home,
        "clusters": track.clusters,
        "fixes": {position: retold(title) for position, title in TITLES.items()},
        "posts": {
            "key": keys,
            "time": [int(time.timestamp()) for time in times],
            "text": _shown(author, item, texts),
            "lat": where_usable(lats),
            "lon": where_usable(lons),
            "box": [box if fix == Position.BOX else None for box, fix in zip(boxes, track.fixes, strict=True)],
            "fix": track.fixes,
            "cluster": track.memberships,
            "relevant": track.relevant,
        },
        "media": shown_media(project, item.pk, set(attached)),
    }


def _shown(author: Author, item: Item, texts: Sequence[str]) -> list[str]:
    words = sorted(likely_handles(texts))
    others = Author.objects.filter(project=author.project_id, event=author.event_id).values_list("handle", flat=True)
    names = own_names(author.handle, item.post.extra)
    for batch in chunked(words, _LOOKED_UP):
        names.update(others.filter(handle__in=batch))
    return concealed(texts, names)
