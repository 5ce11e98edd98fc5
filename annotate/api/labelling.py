"""What an editor calls: the next items, answers, and the project's state. docs/api.md gives the shapes."""

from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.answers import Submission, submit
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.kinds.base import Answer
from annotate.models import Annotation, Hold, Member, Project, Reason
from annotate.queries.access import membership
from annotate.queries.status import model_status, progress
from annotate.queries.topics import topic_of

HISTORY_PAGE = 50
MAX_ID = 2**63 - 1


class NextRequest(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=5, default=1)
    exclude = serializers.ListField(child=serializers.IntegerField(), max_length=1000, default=list)


class AnswerRequest(serializers.Serializer[Any]):
    key = serializers.CharField(max_length=64)
    item = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    answer = serializers.JSONField(allow_null=True)
    flag = serializers.CharField(max_length=2000, allow_blank=True, default="")
    seconds = serializers.FloatField(min_value=0, max_value=86_400, default=0)
    revision = serializers.IntegerField(min_value=1, max_value=1_000_000, allow_null=True, default=None)
    next = NextRequest(required=False)


class HistoryRequest(serializers.Serializer[Any]):
    before = serializers.IntegerField(min_value=1, max_value=MAX_ID, default=MAX_ID)


@api_view(["GET"])
def project(request: Request, slug: str) -> Response:
    member = member_of(request, slug)
    about = member.project
    return Response(
        {
            "slug": about.slug,
            "name": about.name,
            "kind": about.kind_name,
            "language": about.language,
            "labels": about.labels,
            "progress": progress(member),
            "model": model_status(member),
        }
    )


@api_view(["POST"])
def hand(request: Request, slug: str) -> Response:
    return Response(_hand(member_of(request, slug), valid(NextRequest, request.data)))


@api_view(["GET", "POST"])
def answers(request: Request, slug: str) -> Response:
    member = member_of(request, slug)
    if request.method != "POST":
        before = valid(HistoryRequest, request.query_params)["before"]
        own = member.annotations.filter(pk__lt=before).exclude(reason=Reason.QUIZ)
        page = own.select_related("item__post", "version").order_by("-pk")[:HISTORY_PAGE]
        return Response({"answers": [_annotation(member.project, annotation) for annotation in page]})

    sent = valid(AnswerRequest, request.data)
    wanted = sent.pop("next", None)
    # One transaction, so that the answer and the next item cost one write to disk.
    with writing(member.project) as member.project:
        annotation = submit(member, Submission(**sent))
        reply: dict[str, Any] = {"saved": _annotation(member.project, annotation), "progress": progress(member)}
        if annotation.reason == Reason.QUIZ and annotation.score is not None:
            key = member.project.kind.tidy(annotation.item.decision.answer)
            reply["feedback"] = {
                "answer": _shown(member.project, annotation, key),
                "score": annotation.score,
                "standing": member.standing,
            }
        if wanted is not None:
            reply |= _hand(member, wanted)
    return Response(reply)


def member_of(request: Request, slug: str) -> Member:
    return membership(cast(User, request.user), slug)


def valid(shape: type[serializers.Serializer[Any]], data: object) -> dict[str, Any]:
    checker = shape(data=data)
    checker.is_valid(raise_exception=True)
    return dict(checker.validated_data)


def _hand(member: Member, wanted: dict[str, Any]) -> dict[str, Any]:
    dealt = next_items(member, wanted["count"], set(wanted["exclude"]))
    items = [served(member.project, hold) for hold in dealt.holds]
    return {"items": items, "waiting": dealt.waiting, "progress": progress(member)}


def served(project: Project, serving: Hold | Annotation) -> dict[str, Any]:
    """Nothing here tells a hidden gold question from any other item."""
    return {
        **topic_of(project, serving.item),
        "suggestion": _shown(project, serving, serving.suggestion),
        "model": serving.version.number if serving.version else None,
        "quiz": serving.reason == Reason.QUIZ,
    }


def _annotation(project: Project, annotation: Annotation) -> dict[str, Any]:
    return {
        "id": annotation.pk,
        "item": served(project, annotation),
        "answer": _shown(project, annotation, annotation.answer),
        "flag": annotation.flag,
        "revision": annotation.revision,
    }


def _shown(project: Project, serving: Hold | Annotation, answer: Answer | None) -> Answer | None:
    return None if answer is None else project.kind.requote(answer, project.shown(serving.item.post.text))
