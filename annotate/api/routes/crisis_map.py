"""An event's map, for its projects' responders, reviewers and leads. Each sees what their own projects say."""

from datetime import datetime
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, Unpack

from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from django.utils.text import slugify

from annotate.actions import crisis_map
from annotate.api.downloads import streamed
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import Id, Name, Rules, Share
from annotate.formats.mark_blocks import TYPES
from annotate.queries.crisis_map.cells import Grid, MapCells, cells_of
from annotate.queries.crisis_map.downloads import as_csv, as_geojson
from annotate.queries.crisis_map.places import MapPlaces, places_of
from annotate.queries.crisis_map.posts import MapPost, newest_first, rows_at, shown_posts
from annotate.queries.crisis_map.report import as_report
from annotate.queries.crisis_map.scope import events_of, scope_of
from annotate.queries.crisis_map.selection import Selection, View
from annotate.queries.crisis_map.timeline import MapTimeline, timeline_of

_MAP = "events/<int:event_id>/map/"
Latitude = Annotated[float, Rules(min_value=-90, max_value=90)]
Longitude = Annotated[float, Rules(min_value=-720, max_value=720)]
Short = Annotated[str, Rules(max_length=200)]
PlaceType: Any = Literal[TYPES]


class Filters(TypedDict, total=False):
    labels: Annotated[list[Name], Rules(max_length=200, help_text="Categories' codes, of which a post needs any.")]
    relevance: Share
    types: Annotated[list[PlaceType], Rules(max_length=len(TYPES), help_text="`OWN` is the author's own position.")]
    text: Short
    source: Literal["both", "gold", "model"]
    colour: Literal["category", "relevance", "source"]
    since: datetime
    until: datetime


class MappedEvent(NamedTuple):
    id: int
    name: str


class MapOverview(NamedTuple):
    state: crisis_map.MapState
    exact_points: bool
    bounds: list[float] | None


def _selection(user: User, event_id: int, filters: Filters) -> Selection:
    return Selection(scope_of(user, event_id), View(**filters))


@route("GET", "maps/")
def list_maps(user: User, paging: Paging) -> Page[MappedEvent]:
    """The events whose map you may open."""
    return paging.by_id(events_of(user)).map(lambda event: MappedEvent(event.pk, event.name))


@route("GET", _MAP)
def watch_map(user: User, event_id: Id) -> MapOverview:
    """Has a job bring your map up to date. Ask until it is no longer `behind`: the other routes only read it."""
    state, selection = crisis_map.watch(user, event_id), _selection(user, event_id, {})
    return MapOverview(state, bool(selection.scope.exact), selection.table.bounds)


@route("PATCH", _MAP)
def set_exact_points(user: User, event_id: Id, exact_points: bool) -> None:
    """For a lead: shows authors' own points as they are, or to about a kilometre. It is logged."""
    crisis_map.show_exact_points(user, event_id, exact_points)


@route("GET", f"{_MAP}cells/", gives=MapCells)
def get_map_cells(
    user: User,
    event_id: Id,
    west: Longitude = -180,
    south: Latitude = -90,
    east: Longitude = 180,
    north: Latitude = 90,
    zoom: Annotated[int, Rules(min_value=0, max_value=22)] = 22,
    heat: bool = False,
    **filters: Unpack[Filters],
) -> dict[str, Any]:
    """Posts at points in the box, counted by cell. Countries, states and other areas are among the places."""
    selection = _selection(user, event_id, filters)
    found = cells_of(selection, Grid.covering((west, south, east, north), zoom, heat=heat), heat=heat)
    return {**found, "posts": found["posts"]._asdict()}


@route("GET", f"{_MAP}places/")
def get_map_places(user: User, event_id: Id, **filters: Unpack[Filters]) -> MapPlaces:
    """The areas and the points that are mentioned most, and the places that are newly mentioned or rising."""
    return places_of(_selection(user, event_id, filters))


@route("GET", f"{_MAP}timeline/")
def get_map_timeline(user: User, event_id: Id, **filters: Unpack[Filters]) -> MapTimeline:
    """Located posts over the whole event, whatever `since` and `until` say."""
    return timeline_of(_selection(user, event_id, filters))


@route("GET", f"{_MAP}posts/")
def list_map_posts(
    user: User, event_id: Id, paging: Paging, cells: Short = "", place: Short = "", **filters: Unpack[Filters]
) -> Page[MapPost]:
    """Masked, the newest first. Narrow them to a place's `key`, or to `cells` as LEVEL/COLUMN/ROW[/COLUMNS/ROWS]."""
    selection = _selection(user, event_id, filters)
    page = paging.by_place(newest_first(selection, rows_at(selection, cells, place)))
    return Page(shown_posts(selection, page.results), page.next)


@route("POST", f"{_MAP}flags/")
def flag_from_map(user: User, event_id: Id, item: Id, reason: str = "") -> None:
    """Sends an item to its project's review queue."""
    crisis_map.send_to_review(user, event_id, item, reason)


@route("GET", f"{_MAP}download/")
def download_map(
    user: User,
    event_id: Id,
    form: Literal["html", "csv", "geojson"] = "html",
    west: Longitude | None = None,
    south: Latitude = -90,
    east: Longitude = 180,
    north: Latitude = 90,
    **filters: Unpack[Filters],
) -> StreamingHttpResponse:
    """The report, or a row for each post at each of its places. The box frames the report's map. It is logged."""
    selection = crisis_map.take_away(user, event_id, View(**filters), form.upper())
    name = f"{slugify(selection.scope.event.name, allow_unicode=True) or 'event'}-situation.{form}"
    if form == "html":
        report = as_report(selection, None if west is None else (west, south, east, north))
        return streamed([report.encode()], name, "text/html; charset=utf-8")
    if form == "csv":
        return streamed(as_csv(selection), name, "text/csv; charset=utf-8")
    return streamed(as_geojson(selection), name, "application/geo+json")
