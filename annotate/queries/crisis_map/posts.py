"""The posts behind a part of the map, masked, with what each project says of them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from annotate.formats.mark_blocks import Shape
from annotate.models import Item
from annotate.privacy import mask
from annotate.queries.crisis_map.cells import Grid
from annotate.queries.crisis_map.readings import Reading, Tier, posts_of, readings_of
from annotate.queries.crisis_map.selection import Rows, Selection


class MapAnswer(NamedTuple):
    item: int
    project: str  # Its slug.
    about: str
    says: str
    tier: Tier
    flagged: bool


class MapPost(NamedTuple):
    text: str
    posted_at: datetime | None
    answers: list[MapAnswer]


def rows_at(selection: Selection, cells: str = "", place: str = "") -> Rows:
    """With neither, all that are located."""
    table = selection.table
    if cells:
        return Grid.named(cells).points(selection)[0]
    if place:
        return np.flatnonzero(selection.kept & (table.spot == table.spot_numbers.get(place, -1)))
    return np.flatnonzero(selection.kept & (table.shape != int(Shape.NAME)))


def newest_first(selection: Selection, rows: Rows) -> list[int]:
    """Their posts' ids."""
    posts, first = np.unique(selection.table.post.take(rows), return_index=True)
    return list(posts[np.argsort(selection.table.minute.take(rows[first]), kind="stable")[::-1]].tolist())


def shown_posts(selection: Selection, ids: Sequence[int]) -> list[MapPost]:
    """As they stand now, so that one which has left the projects since the map was drawn is not shown."""
    readings = readings_of(selection.scope, ids)
    posts = posts_of(selection.scope).only("text", "posted_at").in_bulk(list(readings))
    flagged = set(Item.objects.filter(post__in=ids, flagged=True).values_list("pk", flat=True))
    shown = []
    for pk in filter(posts.__contains__, ids):
        text, posted_at = mask(posts[pk].text), posts[pk].posted_at
        answers = [
            MapAnswer(each.item, each.project.slug, *said, each.tier, each.item in flagged)
            for each in readings[pk]
            for said in _sayings(each, text)
        ]
        shown.append(MapPost(text, posted_at and posted_at.astimezone(selection.zone), answers))
    return shown


def _sayings(reading: Reading, text: str) -> Iterator[tuple[str, str]]:
    findings, names = reading.findings, reading.project.label_names
    if findings.labels is not None:
        yield _("Category"), ", ".join(names.get(code, code) for code in findings.labels) or _("None")
    elif findings.score is not None:
        yield _("Relevance"), f"{findings.score:.2f}"
    elif findings.mentions:
        yield _("Mentions"), ", ".join(text[each.span["start"] : each.span["end"]] for each in findings.mentions)
    elif not findings.links:
        yield str(reading.project.kind.title), _("Not labelled") if reading.tier == "none" else _("None")
    for link in findings.links:
        yield text[link.span["start"] : link.span["end"]], mask(link.place["address"]) if link.place else _("No place")
