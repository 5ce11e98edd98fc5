"""The words that drove a suggestion. A POST asks for them, and a GET tells how that stands."""

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.explaining import ask_why
from annotate.api.labelling import member_of
from annotate.queries.explanations import explanation_of


@api_view(["GET", "POST"])
def of_item(request: Request, slug: str, item_id: int) -> Response:
    member = member_of(request, slug)
    if request.method == "POST":
        ask_why(member, item_id)
    return Response(explanation_of(member, item_id))
