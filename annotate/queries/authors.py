"""Authors' pseudonyms, their posts as a timeline, and an event as their movements are measured against it."""

from base64 import b32encode
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotate.errors import Refused
from annotate.formats.fields import SWAPPED
from annotate.kinds.base import Answer
from annotate.models import Author, Event, Item, Post, Project, Track
from annotate.queries.events import indexed, shapes_of
from learning.evacuation.positions import centre_of
from learning.evacuation.timeline import Entry, Point
from learning.geography import middle

SAMPLED = 2000
_NO_WORDS = str.maketrans("aeiu", "1089")  # Without these letters, chance spells nothing rude.
UNNAMED_ZONE = "Unnamed zone"
_COLUMNS = ("author", "pk", "posted_at", "lat", "lon", "box", "text")


def pseudonym_of(project: Project, event_name: str, handle: str) -> str:
    """Keyed by the server's secret, so that no handle can be tried against it, and different in each project."""
    digest = salted_hmac(f"author {project.slug} {event_name}", handle, algorithm="sha256").digest()
    letters = b32encode(digest).decode().lower().translate(_NO_WORDS)
    return f"{letters[:5]}-{letters[5:10]}"


def timeline_posts(event_id: int) -> QuerySet[Post]:
    return Post.objects.filter(event=event_id, posted_at__isnull=False).exclude(author="")


def entries_of(event_id: int, handles: Collection[str]) -> dict[str, list[Entry]]:
    """Each author's posts in order of time."""
    posts = timeline_posts(event_id).filter(author__in=handles)
    mirrored = dict(posts.filter(lat=None, extra__has_key=SWAPPED).values_list("pk", f"extra__{SWAPPED}"))
    entries: defaultdict[str, list[Entry]] = defaultdict(list)
    for handle, key, time, lat, lon, box, text in posts.values_list(*_COLUMNS).iterator():
        assert time
        entries[handle].append(Entry(key, time.timestamp(), *as_given(lat, lon, mirrored.get(key)), bool(box), text))
    for own in entries.values():
        own.sort(key=lambda entry: (entry.time, entry.key))
    return entries


def as_given(lat: float | None, lon: float | None, mirrored: Any) -> tuple[float | None, float | None]:
    """A reader sets aside a pair that is a position only when swapped. It is put back to be counted as that."""
    match mirrored:
        case [float() | int() as first, float() | int() as second] if lat is None and abs(first) > 90:
            return first, second
    return lat, lon


def epoch(time: datetime | None) -> float | None:
    return time.timestamp() if time else None


def marked_centre(event: Event) -> Point | None:
    """The middle of the event's zones, or else of its sites."""
    box = shapes_of(event, "zones").box or shapes_of(event, "sites").box
    return middle([(box[1], box[0]), (box[3], box[2])]) if box else None


def centre_of_posts(event: Event, count: int) -> Point | None:
    """By an even sample of its `count` posts. It is rounded, so that more posts seldom move it."""
    spaced = timeline_posts(event.pk).alias(turn=F("pk") % (count // SAMPLED + 1)).filter(turn=0)
    points = spaced.filter(lat__isnull=False, lon__isnull=False).values_list("lat", "lon")
    centre = centre_of([(lat or 0, lon or 0) for lat, lon in points])
    return centre and (round(centre[0] * 2) / 2, round(centre[1] * 2) / 2)


def zones_of(event: Event, homes: Sequence[Sequence[float] | None]) -> list[str]:
    """The name of the zone that holds each home. Empty for none."""
    features, shapes = indexed(event, "zones").features, shapes_of(event, "zones")
    found = shapes.containing([home or (float("nan"), float("nan")) for home in homes]) if shapes else [-1] * len(homes)
    return [(features[at]["properties"].get("name") or UNNAMED_ZONE) if at >= 0 else "" for at in found]


def check_evidence(item: Item, keys: Sequence[int]) -> None:
    own = Track.objects.filter(author__item=item).values_list("posts", flat=True).first() if keys else None
    if strays := set(keys) - set(own or ()):
        raise Refused(_("The evidence {strays} is not one of this author's posts.").format(strays=min(strays)))


def as_suggested(item: Item, answer: Answer) -> Answer | None:
    """The answer's label as a model would suggest it, with a reason and with nothing that a person added."""
    suggestions = Track.objects.filter(author__item=item).values_list("suggestions", flat=True).first()
    return suggestions[answer["label"]] if suggestions else None


def summary_of(author: Author) -> str:
    """What stands for an author where a post's text would."""
    if not author.basis:
        return _("The timeline is being prepared.")
    if author.zone:
        home = (
            _("home in an evacuation zone")
            if author.zone == UNNAMED_ZONE
            else _("home in {zone}").format(zone=author.zone)
        )
    elif author.home:
        home = _("home in no evacuation zone")
    else:
        home = _("no home found") if author.cluster_count else _("no cluster, so no home")
    return ngettext(
        "{count:,} post, {relevant_count:,} relevant; {home}.",
        "{count:,} posts, {relevant_count:,} relevant; {home}.",
        author.post_count,
    ).format(count=author.post_count, relevant_count=author.relevant_count, home=home)
