"""A project's members and invitations."""

from typing import Annotated, Literal, TypedDict, cast

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.request import Request

from annotate.actions import people, trust
from annotate.actions.accounts import make_sign_in_link
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose, shape
from annotate.models import Invitation, Member, Project, Role
from annotate.queries.access import open_invitations, usable_events

RoleName = Literal["responder", "annotator", "reviewer", "lead"]
Uses = Annotated[int, Rules(min_value=1, max_value=people.MOST_USES)]


def role_of(row: Member | Invitation) -> RoleName:
    return cast(RoleName, Role(row.role).name.lower())


def _name(member: Member) -> str:
    return str(member)


expose(Member, "id", name=_name, called="Person")
expose(Invitation, "id uses_left expires_at", role=role_of)
_STANDING = "expert active excluded standing answer_count trust checks traps traps_accepted accepts_blindly"
Membership = Annotated[Member, shape("Member", Member, f"id {_STANDING} joined_at left_at", name=_name, role=role_of)]


class Link(TypedDict):
    secret: str
    link: str


@route("GET", "members/", Role.LEAD)
def list_members(member: Member, paging: Paging) -> Page[Membership]:
    """Those who were removed, and annotators named in an imported file, are not `active`."""
    return paging.by_id(member.project.members.select_related("user"))


@route("PATCH", "members/<int:member_id>/", Role.LEAD)
def change_member(
    member: Member,
    member_id: Id,
    role: RoleName | None = None,
    expert: bool | None = None,
    excluded: bool | None = None,
) -> Membership:
    """An `expert` is a reviewer who settles escalations. The answers of someone `excluded` count for nothing."""
    other = _member(member, member_id)
    with transaction.atomic():
        if excluded not in (None, other.excluded):
            people.set_excluded(member.user, other, bool(excluded))
        if role or expert is not None:
            wanted = Role[role.upper()] if role else Role(other.role)
            people.set_role(member.user, member.project, other.user, wanted, expert=expert)
    return _member(member, member_id)


@route("DELETE", "members/<int:member_id>/", Role.LEAD)
def remove_member(member: Member, member_id: Id) -> None:
    """Ends their access. Their answers stay, and still count."""
    people.remove_member(member.user, _member(member, member_id))


@route("POST", "members/<int:member_id>/resume/", Role.LEAD)
def resume_member(member: Member, member_id: Id) -> Membership:
    """Lets a paused member label again, with a fresh trust score."""
    trust.resume(member.user, _member(member, member_id))
    return _member(member, member_id)


@route("POST", "members/<int:member_id>/password-link/", Role.LEAD, status=201)
def make_password_link(member: Member, request: Request, member_id: Id) -> Link:
    """A link with which they choose a new password. It works once, for a day."""
    return link_to(request, "one-time", make_sign_in_link(member.user, _member(member, member_id).user))


@route("GET", "invitations/", Role.LEAD)
def list_invitations(member: Member, paging: Paging) -> Page[Invitation]:
    """Those that can still be used."""
    return paging.by_id(open_invitations(member.project))


@route("POST", "invitations/", Role.LEAD, status=201)
def invite(member: Member, request: Request, role: RoleName, uses: Uses = 1) -> Link:
    """A link that lets `uses` people join within a week. It is given only now."""
    return link_to(request, "join", people.invite(member.user, member.project, Role[role.upper()], uses))


@route("POST", "events/<int:event_id>/invitations/", status=201)
def invite_to_event(user: User, request: Request, event_id: Id, role: RoleName, uses: Uses = 1) -> Link:
    """One such link for all the event's projects that you lead."""
    event = get_object_or_404(usable_events(user), pk=event_id)
    return link_to(request, "join", people.invite_to_event(user, event, Role[role.upper()], uses))


@route("DELETE", "invitations/<int:invitation_id>/", Role.LEAD)
def withdraw_invitation(member: Member, invitation_id: Id) -> None:
    """Its link stops working."""
    found = get_object_or_404(member.project.invitations, pk=invitation_id)
    people.withdraw_invitation(member.user, member.project, found.pk)


@route("POST", "invitations/accept/")
def accept_invitation(user: User, secret: str) -> Project:
    """Joins its projects, and gives the first. Someone with no account opens the invitation's link instead."""
    return people.accept_invitation(secret, user)[0].project


def _member(lead: Member, member_id: int) -> Member:
    return get_object_or_404(lead.project.members, pk=member_id)


def link_to(request: Request, page: str, secret: str) -> Link:
    address = reverse(page, args=[secret])
    return {"secret": secret, "link": request.build_absolute_uri(settings.PUBLIC_URL + address)}
