"""What the grid calls: one request confirms a screen and deals the next. docs/categories.md gives the shapes."""

from typing import Any

from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.answers import Submission
from annotate.actions.grid import CARDS, confirm, deal
from annotate.actions.locking import writing
from annotate.api.labelling import MAX_ID, AnswerRequest, member_of, served, valid
from annotate.queries.status import progress


class CardRequest(AnswerRequest):
    next = None  # type: ignore[assignment]


class GridRequest(serializers.Serializer[Any]):
    answers = serializers.ListField(child=CardRequest(), max_length=CARDS, default=list)
    rejected = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID), max_length=CARDS, default=list
    )


@api_view(["POST"])
def screen(request: Request, slug: str) -> Response:
    member = member_of(request, slug)
    sent = valid(GridRequest, request.data)
    with writing(member.project) as member.project:
        confirm(member, [Submission(**card) for card in sent["answers"]], sent["rejected"])
        dealt = deal(member)
        items = [served(member.project, hold) for hold in dealt.holds]
        return Response({"items": items, "waiting": dealt.waiting, "progress": progress(member)})
