"""The SDK's calls about the server, its user and projects."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import orjson
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.urls import resolve
from django.utils.translation import gettext_noop
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions.logbook import log
from annotate.actions.studio_projects import create_from_config
from annotate.api.studio.requests import IDENTIFIED, checked, page_of, refuse_parameters, tasks_for, user_of
from annotate.errors import Refused
from annotate.models import Deed, Project, Role
from annotate.queries.studio_projects import config_of, member_by_number, number_of, projects_of
from annotate.queries.studio_tasks import Shown, Tasks, person

_EXPORT_PAGE = 500


class NewProject(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200)
    label_config = serializers.CharField(trim_whitespace=False)
    expert_instruction = serializers.CharField(allow_blank=True, allow_null=True, default="")


class ProjectFilter(serializers.Serializer[Any]):
    title = serializers.CharField(max_length=200, allow_blank=True, default="")


class ExportRequest(serializers.Serializer[Any]):
    download_all_tasks = serializers.BooleanField(default=False)


@api_view(["GET"])
def about(request: Request) -> Response:
    """The edition tells the SDK to download an export at once."""
    return Response({"release": version("crisismark"), "edition": "Community"})


@api_view(["GET"])
def whoami(request: Request) -> Response:
    return Response(person(user_of(request)))


@api_view(["GET", "POST"])
def projects(request: Request) -> Response:
    if request.method == "POST":
        sent = checked(NewProject, request.data)
        guideline = sent["expert_instruction"] or ""
        made = create_from_config(user_of(request), sent["title"], sent["label_config"], guideline=guideline)
        return Response(_shown(made), status=201)
    refuse_parameters(request, "ids", "search", "filter", "ordering")
    found = projects_of(user_of(request)).filter(name__icontains=checked(ProjectFilter, request.query_params)["title"])
    return Response({"count": found.count(), "results": [_shown(each) for each in found[page_of(request)]]})


@csrf_exempt  # Both views check it themselves, for a session.
@login_not_required
def by_digits(request: HttpRequest, digits: str) -> HttpResponseBase:
    """The native API has the same address for a project whose slug is all digits. The SDK never means that."""
    from_sdk = request.headers.get("X-Fern-SDK-Name") == "label-studio-sdk"
    if not from_sdk and Project.objects.filter(slug=digits).exists():
        native = resolve(f"/api/v1/projects/{digits}/")
        return native.func(request, *native.args, **native.kwargs)
    return _project(request, int(digits))


@api_view(["GET"])
def _project(request: Request, number: int) -> Response:
    return Response(_shown(member_by_number(user_of(request), number).project))


@api_view(["GET"])
def export(request: Request, number: int) -> StreamingHttpResponse:
    member = member_by_number(user_of(request), number, Role.LEAD)
    refuse_parameters(request, "ids", "ids[]")
    format = request.query_params.get("export_type") or request.query_params.get("exportType") or "JSON"
    if format != "JSON":
        raise Refused(f"The export type “{format}” is not supported here. Ask for JSON, or use the Export page.")
    everything = checked(ExportRequest, request.query_params)["download_all_tasks"]
    tasks = tasks_for(request, member, "An export")
    if request.headers.get(IDENTIFIED) != "true":
        log(member.user, Deed.EXPORT, member.project, gettext_noop("An export through Label Studio's SDK"))
    return StreamingHttpResponse(_array(tasks, only_annotated=not everything), "application/json")


def _array(tasks: Tasks, *, only_annotated: bool) -> Iterator[bytes]:
    """Each page is a query of its own, so a slow download holds no transaction open."""
    items, last = tasks.visible(only_annotated=only_annotated), 0
    yield b"["
    while page := list(items.filter(pk__gt=last)[:_EXPORT_PAGE]):
        yield b"," * bool(last) + b",".join(map(orjson.dumps, tasks.of(page, exported=True)))
        last = page[-1].pk
    yield b"]"


def _shown(project: Project) -> Shown:
    return {
        "id": number_of(project),
        "slug": project.slug,
        "title": project.name,
        "label_config": config_of(project)[1],
        "expert_instruction": project.guideline,
        "created_at": project.created_at,
        "maximum_annotations": project.overlap,
        "task_number": project.item_count,
        "finished_task_number": project.decided_count,
        "total_annotations_number": project.answer_count,
    }
