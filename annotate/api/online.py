"""The links editor's search of Nominatim. It is a POST, so that nothing but a deliberate act sends one."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.online_search import search_online
from annotate.api.context import SearchRequest
from annotate.api.labelling import member_of, valid
from annotate.queries.context import item_in_view


@api_view(["POST"])
def places(request: Request, slug: str) -> Response:
    member = member_of(request, slug)
    asked = valid(SearchRequest, request.data)
    item = item_in_view(member, asked["item"])[0] if asked["item"] else None
    return Response({"places": search_online(member.project, asked["q"], item)})
