"""Events, with their impact sites and evacuation zones."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypedDict, Unpack

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404

from annotate.actions import events, projects
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import Id, Name, Rules, expose
from annotate.formats.places.entries import MAX_NAME
from annotate.models import Event, Member, Role
from annotate.queries.access import usable_events
from annotate.queries.events import Layer, indexed

EventType = Annotated[str, Rules(help_text=f"One of: {', '.join(Event.Type.values)}.")]
Onset = Annotated[datetime | None, Rules(help_text="With no offset, it is the clock time in `time_zone`.")]
Encoding = Annotated[str, Rules(max_length=40, help_text="Such as cp1256, for a file that is not in Unicode.")]
ShapeName = Annotated[str, Rules(max_length=MAX_NAME)]
SiteTime = Annotated[str, Rules(max_length=40, help_text="When a site was struck.")]

expose(Event, "id name type onset time_zone synthetic")


class Particulars(TypedDict):
    type: EventType
    onset: Onset
    time_zone: str


class FeatureCollection(TypedDict):
    type: Literal["FeatureCollection"]
    features: list[dict[str, Any]]


class ShapesRead(TypedDict):
    added: int
    found: int


@route("GET", "events/")
def list_events(user: User, paging: Paging) -> Page[Event]:
    """Those that you can give a project: the events of projects that you lead, and your unused ones."""
    return paging.by_id(usable_events(user))


@route("POST", "events/", status=201)
def create_event(
    user: User, name: Name, type: EventType = "other", onset: Onset = None, time_zone: str = "UTC"
) -> Event:
    """Starts an event. An import that names a new event makes it too."""
    return projects.create_event(user, name, type=type, onset=onset, time_zone=time_zone)


@route("GET", "events/", Role.REVIEWER)
def list_project_events(member: Member, paging: Paging) -> Page[Event]:
    """Those whose posts the project asks about."""
    return paging.by_id(member.project.events.all())


@route("POST", "events/", Role.LEAD, status=202)
def take_event(member: Member, event: Id) -> Event:
    """Adds an event to the project. The posts that it already has follow in the background."""
    found = get_object_or_404(usable_events(member.user), pk=event)
    projects.take_event(member.user, member.project, found)
    return found


@route("PATCH", "events/<int:event_id>/", Role.LEAD)
def change_event(member: Member, event_id: Id, **changes: Unpack[Particulars]) -> Event:
    """Changing an event or its layers takes a lead of every project that uses it, or an administrator."""
    event = event_of(member, event_id)
    present = Particulars(type=event.type, onset=event.onset, time_zone=event.time_zone)
    events.change_event(member.user, event, **present | changes)
    return event


@route("GET", "events/<int:event_id>/layers/<str:layer>/", Role.LEAD, gives=FeatureCollection)
def get_layer(member: Member, event_id: Id, layer: Layer) -> FeatureCollection:
    """The `sites` or `zones` as GeoJSON. Each feature has an `id`, which changes with its content."""
    return {"type": "FeatureCollection", "features": indexed(event_of(member, event_id), layer).features}


@route("POST", "events/<int:event_id>/layers/<str:layer>/", Role.LEAD)
def add_shape(
    member: Member, event_id: Id, layer: Layer, geometry: dict[str, Any], name: ShapeName = "", time: SiteTime = ""
) -> None:
    """Adds a GeoJSON geometry, in WGS 84."""
    events.add_shape(member.user, event_of(member, event_id), layer, geometry, {"name": name, "time": time})


@route("DELETE", "events/<int:event_id>/layers/<str:layer>/", Role.LEAD)
def clear_layer(member: Member, event_id: Id, layer: Layer) -> None:
    """Removes every shape of the layer."""
    events.clear_layer(member.user, event_of(member, event_id), layer)


@route("POST", "events/<int:event_id>/layers/<str:layer>/file/", Role.LEAD)
def upload_shapes(
    member: Member,
    event_id: Id,
    layer: Layer,
    file: UploadedFile[bytes],
    replace: bool = False,
    encoding: Encoding = "",
) -> ShapesRead:
    """Takes GeoJSON, a zipped shapefile, or for sites a CSV with `lat` and `lon`."""
    event = event_of(member, event_id)
    added, found = events.add_upload(member.user, event, layer, file, replace=replace, encoding=encoding)
    return {"added": added, "found": found}


@route("PUT", "events/<int:event_id>/layers/<str:layer>/shapes/<str:shape_id>/", Role.LEAD)
def describe_shape(
    member: Member, event_id: Id, layer: Layer, shape_id: str, name: ShapeName = "", time: SiteTime = ""
) -> None:
    """Replaces a shape's name and time."""
    events.describe_shape(member.user, event_of(member, event_id), layer, shape_id, {"name": name, "time": time})


@route("DELETE", "events/<int:event_id>/layers/<str:layer>/shapes/<str:shape_id>/", Role.LEAD)
def remove_shape(member: Member, event_id: Id, layer: Layer, shape_id: str) -> None:
    """Removes one shape."""
    events.remove_shape(member.user, event_of(member, event_id), layer, shape_id)


def event_of(member: Member, event_id: int) -> Event:
    return get_object_or_404(member.project.events, pk=event_id)
