"""For links: the gazetteer, and the files of places that a project adds to it."""

from typing import Annotated, Any, TypedDict

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404

from annotate.actions import place_uploads
from annotate.actions.online_search import search_online
from annotate.api.paging import Page, Paging
from annotate.api.routes.events import Encoding
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.models import Item, Member, PlaceSource, PlaceUpload, Role
from annotate.queries.access import require_places
from annotate.queries.candidates import Finder
from annotate.queries.context import item_in_view
from learning.links.place import Place

Words = Annotated[str, Rules(max_length=200)]
expose(PlaceSource, "id name format place_count changed_at")
expose(PlaceUpload, "id name created_at ended error", report=dict[str, Any] | None)


class OnlinePlaces(TypedDict):
    places: list[Place]


class Places(OnlinePlaces):
    complete: Annotated[bool, Rules(help_text="False while the built-in gazetteer is being set up on first use.")]


@route("GET", "places/", Role.ANNOTATOR, gives=Places, name="places", unversioned=True)
def search_places(member: Member, q: Words, item: Id | None = None) -> Places:
    """Up to nine places, those near the item's event first."""
    require_places(member.project)
    finder = Finder(member.project, _item(member, item))
    return {"places": finder.search(q), "complete": finder.gazetteer.complete}


@route("POST", "places/online/", Role.ANNOTATOR, gives=OnlinePlaces, name="places-online", unversioned=True)
def search_places_online(member: Member, q: Words, item: Id | None = None) -> OnlinePlaces:
    """Asks Nominatim, if the operator has switched it on. It is a POST, so that only a deliberate act sends one."""
    return {"places": search_online(member.project, q, _item(member, item))}


@route("GET", "places/sources/", Role.LEAD)
def list_place_sources(member: Member, paging: Paging) -> Page[PlaceSource]:
    """The files of places, and the places that came with imported links."""
    return paging.by_id(member.project.place_sources.all())


@route("DELETE", "places/sources/<int:source_id>/", Role.LEAD)
def remove_place_source(member: Member, source_id: Id) -> None:
    """A job removes its places. Answers keep their copies."""
    place_uploads.start_removal(member.user, get_object_or_404(member.project.place_sources, pk=source_id))


@route("GET", "places/uploads/", Role.LEAD)
def list_place_uploads(member: Member, paging: Paging) -> Page[PlaceUpload]:
    """Newest first, each with its `report` once it has `ended`."""
    return paging.by_id(member.project.place_uploads.all(), newest_first=True)


@route("POST", "places/uploads/", Role.LEAD, status=202)
def upload_places(member: Member, file: UploadedFile[bytes], encoding: Encoding = "") -> PlaceUpload:
    """Takes a GeoNames dump, an OpenStreetMap extract, GeoJSON, or a CSV with `name`, `lat` and `lon`."""
    require_places(member.project)
    return place_uploads.receive(member.user, member.project, file, encoding)


def _item(member: Member, item_id: int | None) -> Item | None:
    return item_in_view(member, item_id)[0] if item_id else None
