"""What the links editor calls besides: an item's context, and a search of the project's gazetteer."""

from typing import Any

from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.api.labelling import member_of, valid
from annotate.errors import Refused
from annotate.models import Member
from annotate.queries.context import context_of, item_in_view
from annotate.queries.finding import Finder


class SearchRequest(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=200, allow_blank=True)
    item = serializers.IntegerField(min_value=1, allow_null=True, default=None)


@api_view(["GET"])
def of_item(request: Request, slug: str, item_id: int) -> Response:
    return Response(context_of(_linker(request, slug), item_id))


@api_view(["GET"])
def places(request: Request, slug: str) -> Response:
    member = _linker(request, slug)
    asked = valid(SearchRequest, request.query_params)
    finder = Finder(member.project, item_in_view(member, asked["item"])[0] if asked["item"] else None)
    return Response({"places": finder.search(asked["q"]), "complete": finder.gazetteer.complete})


def _linker(request: Request, slug: str) -> Member:
    member = member_of(request, slug)
    if not member.project.kind.uses_places:
        raise Refused("This project does not link mentions to places.")
    return member
