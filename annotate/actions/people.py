"""Who is in a project, and in what role."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate.actions.handing import release
from annotate.actions.locking import announce, writing
from annotate.actions.logbook import log
from annotate.actions.overlap import team_changed
from annotate.actions.secrets import digest, new_secret
from annotate.errors import Forbidden, NotFound, Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Deed, Invitation, Member, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise

INVITATION_LIFE = timedelta(days=7)


def invite(actor: Actor, project: Project, role: Role, uses: int = 1) -> str:
    """The secret of a link that lets `uses` people join."""
    authorise(actor, project, Role.LEAD)
    secret, stored = new_secret()
    Invitation.objects.create(
        digest=stored,
        project=project,
        role=role,
        uses_left=uses,
        expires_at=timezone.now() + INVITATION_LIFE,
        made_by=None if actor is OPERATOR else actor,
    )
    log(actor, Deed.ACCESS, project, f"An invitation for {uses} to join as {role.label.lower()}")
    return secret


def withdraw_invitation(actor: Actor, project: Project, invitation_id: int) -> None:
    authorise(actor, project, Role.LEAD)
    if project.invitations.filter(pk=invitation_id).delete()[0]:
        log(actor, Deed.ACCESS, project, "An invitation was withdrawn")


def find_invitation(secret: str) -> Invitation:
    invitation = Invitation.objects.filter(
        digest=digest(secret), uses_left__gt=0, expires_at__gt=timezone.now()
    ).first()
    if invitation is None:
        raise NotFound("This invitation has been used, withdrawn or has expired. Ask the lead for a new one.")
    return invitation


@transaction.atomic
def accept_invitation(secret: str, user: User) -> Member:
    """Joins the project, saving the user first if they are new. Nobody's role is lowered by it."""
    invitation = find_invitation(secret)
    if user.pk is None:
        user.save()
    member = invitation.project.members.filter(user=user).first()
    if member and member.active and member.role >= invitation.role:
        return member
    if member and not member.active and invitation.expires_at - INVITATION_LIFE < (member.left_at or timezone.now()):
        raise Forbidden("You were removed from this project after this invitation was made. Ask for a new one.")
    if not Invitation.objects.filter(pk=invitation.pk, uses_left__gt=0).update(uses_left=F("uses_left") - 1):
        raise NotFound("This invitation has just been used up.")
    return set_role(OPERATOR, invitation.project, user, Role(invitation.role), invited=True)


def set_role(
    actor: Actor, project: Project, user: User, role: Role, *, expert: bool | None = None, invited: bool = False
) -> Member:
    """A lead changes a member's role. Only the operator, or an invitation, brings someone in."""
    authorise(actor, project, Role.LEAD)
    with writing(project) as locked:
        member = project.members.filter(user=user).first() or Member(project=project, user=user, role=role)
        if actor is not OPERATOR and not (member.pk and member.active):
            raise Refused("Invite them first.")
        if member.is_lead and role != Role.LEAD:
            _step_down(member)
        member.role, member.active = role, True
        member.expert = member.is_reviewer and (member.expert if expert is None else expert)
        if member.is_reviewer and member.standing == Member.Standing.PAUSED:
            member.standing = Member.Standing.NEW
        member.save()
        detail = f"{user.username} is {role.label.lower()}{', expert' * member.expert}{', by invitation' * invited}"
        log(user if invited else actor, Deed.ROLE, project, detail)
        team_changed(locked)
        announce(project, Change.Topic.MEMBERS)
    return member


def remove_member(actor: Actor, member: Member) -> None:
    """Ends their access. Their answers stay, and still count."""
    authorise(actor, member.project, Role.LEAD)
    with writing(member.project) as project:
        if member.is_lead:
            _step_down(member)
        member.active, member.left_at = False, timezone.now()
        member.save(update_fields=["active", "left_at"])
        log(actor, Deed.ROLE, project, f"{member.user.username} is removed")
        release(project, member.holds.all())
        team_changed(project)
        announce(project, Change.Topic.MEMBERS)


def set_excluded(actor: Actor, member: Member, excluded: bool) -> None:
    """Stops counting a member's answers, or counts them again. Decisions and models follow in the background."""
    authorise(actor, member.project, Role.LEAD)
    with writing(member.project) as project:
        member.excluded = excluded
        member.save(update_fields=["excluded"])
        log(actor, Deed.ROLE, project, f"The answers of {member} {'are excluded' if excluded else 'count again'}")
        if excluded:
            release(project, member.holds.all())
        enqueue(project, "resettle", Queue.HEAVY, str(member.pk))
        announce(project, Change.Topic.MEMBERS)


def _step_down(lead: Member) -> None:
    if not lead.project.members.filter(role=Role.LEAD, active=True).exclude(pk=lead.pk).exists():
        raise Refused("A project needs a lead. Make someone else one first.")
    # They know these links' secrets, and could let themselves back in.
    lead.project.invitations.filter(made_by=lead.user).delete()
