"""The SDK's calls about tasks, annotations and predictions."""

from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.erasure_files import ERASED
from annotate.actions.studio_tasks import add_prediction, annotate, import_tasks
from annotate.api.studio.requests import (
    MAX_ID,
    ManyTasksParser,
    body_of,
    checked,
    page_of,
    refuse_parameters,
    tasks_for,
    user_of,
)
from annotate.errors import Refused
from annotate.models import Role
from annotate.queries.studio_projects import member_by_number
from annotate.queries.studio_tasks import item_of, person


class TaskList(serializers.Serializer[Any]):
    project = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    only_annotated = serializers.BooleanField(default=False)


class NewTask(serializers.Serializer[Any]):
    project = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    data = serializers.DictField()  # type: ignore[assignment]


class NewPrediction(serializers.Serializer[Any]):
    task = serializers.IntegerField(min_value=1, max_value=MAX_ID)


@api_view(["POST"])
@parser_classes([ManyTasksParser])
def import_many(request: Request, number: int) -> Response:
    member = member_by_number(user_of(request), number, Role.LEAD)
    refuse_parameters(request, "preannotated_from_fields")
    if request.query_params.get("commit_to_project", "").lower() == "false":
        raise Refused("The parameter “commit_to_project” is not supported.")
    ids = import_tasks(member, request.data)
    return Response({"task_count": len(ids), "task_ids": ids}, status=201)


@api_view(["GET", "POST"])
def tasks(request: Request) -> Response:
    if request.method == "POST":
        sent = checked(NewTask, request.data)
        member = member_by_number(user_of(request), sent["project"], Role.LEAD)
        ids = import_tasks(member, {"data": sent["data"]})
        if not ids:
            raise Refused(f"The task was not stored. {ERASED}")
        item = member.project.items.get(pk=ids[0])
        return Response(tasks_for(request, member, f"Task {item.pk}").one(item), status=201)
    refuse_parameters(request, "query", "view", "selectedItems")
    asked = checked(TaskList, request.query_params)
    shown = tasks_for(request, member_by_number(user_of(request), asked["project"]), "A page of tasks")
    items = shown.visible(only_annotated=asked["only_annotated"])
    return Response({"total": items.count(), "tasks": shown.of(list(items[page_of(request)]))})


@api_view(["GET"])
def task(request: Request, task_id: int) -> Response:
    """Only here does Label Studio say more of an annotator than their id."""
    member, item = item_of(user_of(request), task_id)
    shown = tasks_for(request, member, f"Task {item.pk}").one(item)
    users = User.objects.in_bulk([each["completed_by"] for each in shown["annotations"] if each["completed_by"]])
    for each in shown["annotations"]:
        each["completed_by"] = each["completed_by"] and person(users[each["completed_by"]])
    return Response(shown)


@api_view(["GET", "POST"])
def annotations(request: Request, task_id: int) -> Response:
    member, item = item_of(user_of(request), task_id)
    shown = tasks_for(request, member, f"The annotations of task {item.pk}")
    if request.method == "POST":
        return Response(shown.annotation(item, annotate(member, item, body_of(request))), status=201)
    return Response(shown.one(item)["annotations"])


@api_view(["POST"])
def predictions(request: Request) -> Response:
    member, item = item_of(user_of(request), checked(NewPrediction, request.data)["task"])
    shown = tasks_for(request, member, f"A prediction for task {item.pk}")
    return Response(shown.prediction(item, add_prediction(member, item, body_of(request))), status=201)
