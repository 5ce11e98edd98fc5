"""What the relevance editor calls besides: where and when an item stands to its event."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.labelling import member_of
from annotate.errors import Refused
from annotate.queries.situations import situation_shown


@api_view(["GET"])
def of_item(request: Request, slug: str, item_id: int) -> Response:
    member = member_of(request, slug)
    if member.project.kind.context != "api-situation":
        raise Refused("This project does not show where and when its posts were sent.")
    return Response(situation_shown(member, item_id))
