"""What an import does besides storing posts, where items are authors."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext_noop

from annotate.actions.authors import add_authors, give_items
from annotate.actions.events import change_event
from annotate.actions.import_posts import Arrival
from annotate.errors import Refused
from annotate.formats.timelines import onset_in
from annotate.models import Import, Post, Project
from annotate.queries.access import OPERATOR


def store_authors(project: Project, report: Import, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """Adds a batch's authors, with an item for each one that it labels. The caller holds `writing(project)`.

    Returns the rows with labels, each pointing at its author's item. Other authors get theirs once they are prepared.
    """
    assert report.event
    if arrivals and report.event.onset is None:
        _take_onset(report, arrivals)
    # A post that was stored before keeps the author and the time that it had then.
    # They are all of the event. Told so, SQLite would read its every post for each batch.
    stored = Post.objects.filter(pk__in=[each.post_id for each in arrivals], posted_at__isnull=False)
    owners = dict(stored.exclude(author="").order_by("-pk").values_list("pk", "author"))
    authors, added = add_authors(project, report.event, {handle: post for post, handle in owners.items()})
    report.parts += added
    labelled: dict[str, Arrival] = {}
    for each in arrivals:
        record = each.record
        if owners.get(each.post_id) != record.author:
            record.notes.append(
                gettext_noop("The event already has this post with another author or no time, and that was kept.")
            )
        elif record.answer is not None or record.signed:
            labelled.setdefault(repr((record.author, record.answer, record.signed)), each)
    give_items(project, [authors[each.record.author] for each in labelled.values()])
    return [replace(each, post_id=authors[each.record.author].first_post_id) for each in labelled.values()]


def _take_onset(report: Import, arrivals: Sequence[Arrival]) -> None:
    """From the file's column of that name, for an event that has none. The importer may have no right to set it."""
    event, record = report.event, arrivals[0].record
    assert event
    event.refresh_from_db()
    with suppress(Refused):
        if event.onset is None and (onset := onset_in(record, event.time_zone)):
            change_event(report.made_by or OPERATOR, event, type=event.type, onset=onset, time_zone=event.time_zone)
            record.notes.append(
                gettext_noop("The event had no onset, so it takes this file's: {onset:%Y-%m-%d %H:%M} UTC.").format(
                    onset=onset
                )
            )
