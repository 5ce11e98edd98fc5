"""A view as one HTML file that runs nothing and asks for nothing."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.formats.place_fields import CREDIT
from annotate.queries.crisis_map.choices import TYPE_NAMES
from annotate.queries.crisis_map.places import LISTED, places_of
from annotate.queries.crisis_map.posts import newest_first, rows_at, shown_posts
from annotate.queries.crisis_map.selection import Selection
from annotate.queries.crisis_map.sketch import CELL, COLUMNS, ROWS, sketch_of, static_text
from annotate.queries.crisis_map.timeline import MapTimeline, timeline_of
from annotate.queries.impact.report import report_context

_POSTS = 20
_STYLES = ("tokens", "site", "impact", "crisis-map", "crisis-report")
_BAR_HEIGHT = 100


def as_report(selection: Selection, box: Sequence[float] | None = None) -> str:
    """Its map shows the box, or else where most points are. All else in it is of the whole event."""
    scope, places, timeline = selection.scope, places_of(selection), timeline_of(selection)
    box, rows = box or selection.table.bounds, rows_at(selection)
    sketch = sketch_of(selection, box, places.areas) if box else None
    context = {
        "styles": "".join(static_text(f"css/{name}.css") for name in _STYLES),
        "scope": scope,
        "made_at": timezone.now(),
        "filters": list(_filters(selection)),
        "located": selection.count(rows),
        "sketch": sketch,
        "legend": sketch and list(zip(sketch.cells["colours"], sketch.cells["by_colour"], strict=True)),
        "width": COLUMNS * CELL,
        "height": ROWS * CELL,
        "timeline": timeline,
        **_bars(timeline),
        "places": places,
        "lists": [
            (title, [(place, TYPE_NAMES[place.type]) for place in found])
            for title, found in (
                (_("Newly mentioned"), places.new),
                (_("Rising"), places.rising),
                (_("Most mentioned places"), places.points),
                (_("Countries, states and other areas"), places.areas[:LISTED]),
            )
        ],
        "posts": shown_posts(selection, newest_first(selection, rows)[:_POSTS]),
        "impact": report_context(scope),
        "credit": CREDIT,
    }
    with timezone.override(selection.zone):
        return render_to_string("crisis_map/report.html", context)


def _filters(selection: Selection) -> Iterator[str]:
    view = selection.view
    if view.labels:
        yield _("Categories: {labels}").format(
            labels=", ".join(selection.scope.categories[code] for code in view.labels)
        )
    if view.relevance:
        yield _("Relevance of {relevance:g} or more").format(relevance=view.relevance)
    if view.types:
        yield _("Types of place: {types}").format(types=", ".join(str(TYPE_NAMES[code]) for code in view.types))
    if view.text:
        yield _("Words: {text}").format(text=view.text)
    if view.source != "both":
        yield _("Gold only") if view.source == "gold" else _("Model only")
    for wording, minute in ((_("From {time}"), selection.since), (_("Before {time}"), selection.until)):
        if minute is not None:
            yield wording.format(time=f"{selection.moment(minute):%Y-%m-%d %H:%M}")


def _bars(timeline: MapTimeline) -> dict[str, Any]:
    """Each is its step, its source, its top and its height."""
    if timeline.start is None:
        return {}
    most, bars = max(1, *map(sum, timeline.steps)), []
    for step, counts in enumerate(timeline.steps):
        top = float(_BAR_HEIGHT)
        for source, count in counts._asdict().items():
            top -= (height := _BAR_HEIGHT * count / most)
            bars += [(step, source, f"{top:.2f}", f"{height:.2f}")] if count else []
    length = timedelta(minutes=timeline.minutes)
    return {
        "bars": bars,
        "most": most,
        "step_end": timeline.start + length,
        "end": timeline.start + length * len(timeline.steps),
    }
