"""One author's posts around an event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from annotate.formats.fields import SWAPPED
from annotate.formats.records import Record
from annotate.formats.timelines import onset_in
from annotate.models import Event, Project, Track
from annotate.queries.asking import Asked, Origin
from annotate.queries.authors import SAMPLED, as_given, entries_of, epoch, marked_centre
from learning.evacuation.positions import centre_of
from learning.evacuation.timeline import Entry, Timeline


def of_items(project: Project, ids: Sequence[int]) -> dict[int, Timeline]:
    """Without authors who have yet to be prepared. The model is told of them when they are."""
    tracks = Track.objects.filter(author__item__in=ids)
    rows = list(tracks.values_list("author__event", "author__handle", "author__item", "centre", "posts", "relevant"))
    found = {}
    for event in Event.objects.filter(pk__in={row[0] for row in rows}):
        own = [row[1:] for row in rows if row[0] == event.pk]
        entries = entries_of(event.pk, [handle for handle, *_ in own])
        for handle, item_id, centre, posts, relevant in own:
            verdicts = dict(zip(posts, map(bool, relevant), strict=True))
            known = [one._replace(relevant=verdicts[one.key]) for one in entries[handle] if one.key in verdicts]
            found[item_id] = Timeline(known, epoch(event.onset), centre and tuple(centre), event.time_zone)
    return found


def of_records(records: Iterable[Record], origin: Origin) -> Iterator[Asked]:
    """One for each author, whose record is their first with the first label of any. An entry's key is its row's place.

    The onset is the event's, or else the one in the file's column of that name.
    """
    event = origin.project.events.filter(name=origin.event).first() if origin.project else None
    onset, time_zone = (event.onset, event.time_zone) if event else (None, "UTC")
    firsts: dict[str, Record] = {}
    entries: defaultdict[str, dict[tuple[str, str], Entry]] = defaultdict(dict)
    for key, post in enumerate(records):
        onset = onset or onset_in(post, time_zone)
        first = firsts.setdefault(post.author, post)
        if first.answer is None and post.answer is not None:
            firsts[post.author] = replace(first, answer=post.answer)
        time = epoch(post.posted_at)
        point = as_given(post.lat, post.lon, post.extra.get(SWAPPED))
        # A row that a file repeats is one post, as it is on import.
        entries[post.author].setdefault(
            (post.external_id, post.text), Entry(key, time, *point, bool(post.box), post.text)
        )
    everyone = [entry for own in entries.values() for entry in own.values()]
    sample = everyone[:: len(everyone) // SAMPLED + 1]
    points = [(one.lat, one.lon) for one in sample if one.lat is not None and one.lon is not None]
    centre = (event and marked_centre(event)) or centre_of(points)
    for handle, first in firsts.items():
        own = sorted(entries[handle].values(), key=lambda entry: entry.time or 0)
        yield Asked(first, [Timeline(own, epoch(onset), centre, time_zone)])
