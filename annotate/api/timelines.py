"""What the evacuation editor calls besides: an author's timeline, and the event's zones."""

from django.urls import reverse
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.labelling import member_of
from annotate.errors import NotFound
from annotate.queries.events import indexed
from annotate.queries.timelines import timeline_of


@api_view(["GET"])
def timeline(request: Request, slug: str, item_id: int) -> Response:
    found = timeline_of(member_of(request, slug), item_id)
    # The revision makes the address new when the zones are, so that a page need fetch them only once.
    found["zones"] = f"{reverse('api-zones', args=[slug, found.pop('event')])}?revision={found.pop('revision')}"
    return Response(found, headers={"Cache-Control": "no-store"})


@api_view(["GET"])
def zones(request: Request, slug: str, event_id: int) -> Response:
    event = next((each for each in member_of(request, slug).project.events.all() if each.pk == event_id), None)
    if event is None:
        raise NotFound("This project has no such event.")
    return Response({"type": "FeatureCollection", "features": indexed(event, "zones").features})
