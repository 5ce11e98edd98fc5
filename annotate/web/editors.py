"""What a page needs in order to mount a kind's editor."""

from functools import wraps
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse

from annotate.models import Member, Project
from annotate.web.pages import View


def editor_options(project: Project) -> dict[str, Any]:
    """The part of an editor's `Options` that comes from the server."""
    searches = {}
    if project.kind.uses_places:
        searches["offline"] = reverse("api-places", args=[project.slug])
        if settings.NOMINATIM_URL:
            searches["online"] = reverse("api-places-online", args=[project.slug])
    return {"labels": project.labels, "language": project.language, "settings": project.settings, "searches": searches}


def allows_tiles(view: View) -> View:
    """Opens a project's page to the tile host, if its kind has a map."""

    @wraps(view)
    def allowing(request: HttpRequest, member: Member, **arguments: Any) -> HttpResponseBase:
        if not (member.project.kind.has_map and member.project.street_tiles and settings.TILES_URL):
            return view(request, member, **arguments)
        # Leaflet cancels a tile by giving it an empty image as a data: address.
        opened: View = csp_update({"img-src": [SELF, "data:", settings.TILES_SOURCE]})(view)
        return opened(request, member, **arguments)

    return allowing
