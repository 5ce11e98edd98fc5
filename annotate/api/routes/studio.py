"""Pulling from and pushing to the operator's Label Studio, and the token with which one uses a project's model."""

from typing import Annotated, TypedDict

from annotate.actions import studio_backend, studio_transfers
from annotate.api.routing import route
from annotate.api.shapes import Rules
from annotate.models import Job, Member, Role
from annotate.queries.studio_projects import backend_path

Number = Annotated[
    int | None, Rules(min_value=1, max_value=2**31, help_text="Of the project in Label Studio. By default, the last.")
]


class BackendAccess(TypedDict):
    path: str
    token: str


@route("POST", "label-studio/pull/", Role.LEAD, status=202)
def pull_from_studio(member: Member, number: Number = None, event: Annotated[str, Rules(max_length=200)] = "") -> Job:
    """For an administrator, on a server that was started with LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY."""
    return studio_transfers.start_pull(member, number, event)


@route("POST", "label-studio/push/", Role.LEAD, status=202)
def push_to_studio(member: Member, number: Number = None, identified: bool = False, undecided: bool = False) -> Job:
    """For whoever may pull. With no project to go to, it makes one. Posts are masked unless `identified`."""
    return studio_transfers.start_push(member, number, identified=identified, undecided=undecided)


@route("POST", "label-studio/backend/", Role.LEAD, status=201)
def open_studio_backend(member: Member) -> BackendAccess:
    """The token replaces the last, and is never shown again. Label Studio takes it as a Basic password."""
    token = studio_backend.open_backend(member.user, member.project)
    return BackendAccess(path=backend_path(member.project), token=token)


@route("DELETE", "label-studio/backend/", Role.LEAD)
def close_studio_backend(member: Member) -> None:
    """Revokes the token."""
    studio_backend.close_backend(member.user, member.project)
