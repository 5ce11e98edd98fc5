"""Reads a request as Label Studio's clients write one."""

from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import serializers
from rest_framework.request import Request

from annotate.actions.logbook import log
from annotate.api.parsing import BoundedJSONParser
from annotate.errors import Refused
from annotate.models import Deed, Member
from annotate.queries.studio_tasks import Tasks

# A header, because the SDK can be told once to send one with every call.
IDENTIFIED = "X-Crisismark-Identified"
MAX_ID = 2**63 - 1


class ManyTasksParser(BoundedJSONParser):
    limit = 50_000_000


class Paging(serializers.Serializer[Any]):
    page = serializers.IntegerField(min_value=1, max_value=10**9, default=1)
    page_size = serializers.IntegerField(min_value=1, default=100)


def user_of(request: Request) -> User:
    return cast(User, request.user)


def checked(shape: type[serializers.Serializer[Any]], data: object) -> dict[str, Any]:
    checker = shape(data=data)
    checker.is_valid(raise_exception=True)
    return dict(checker.validated_data)


def body_of(request: Request) -> dict[str, Any]:
    if not isinstance(request.data, dict):
        raise Refused("The body is a JSON object.")
    return request.data


def page_of(request: Request) -> slice:
    """A page past the last is empty, which is what stops the SDK's pager."""
    asked = checked(Paging, request.query_params)
    size = min(asked["page_size"], 1000)
    return slice((asked["page"] - 1) * size, asked["page"] * size)


def refuse_parameters(request: Request, *names: str) -> None:
    """For those that would change the reply, so that ignoring them would give a wrong one."""
    if used := [name for name in names if request.query_params.get(name)]:
        raise Refused(f"The parameter “{used[0]}” is not supported.")


def tasks_for(request: Request, member: Member, what: str) -> Tasks:
    """`what` is for the audit log, if a lead asks for what identifies people."""
    identified = request.headers.get(IDENTIFIED) == "true"
    tasks = Tasks(member, identified=identified)
    if identified:
        log(member.user, Deed.EXPORT, member.project, f"{what} through Label Studio's SDK, identified")
    return tasks
