"""Who is in a project, and in what role."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.handing import release
from annotate.actions.locking import announce, writing
from annotate.actions.logbook import log
from annotate.actions.overlap import team_changed
from annotate.actions.secrets import digest, new_secret
from annotate.errors import Forbidden, NotFound, Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Deed, Event, Invitation, Member, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise, projects_led
from annotate.queries.chains import chain_led

INVITATION_LIFE = timedelta(days=7)
MOST_USES = 500


# For the log, by whether the member is an expert and whether they were invited.
_STANDINGS = {
    (False, False): gettext_noop("{name} is {role}"),
    (True, False): gettext_noop("{name} is {role}, expert"),
    (False, True): gettext_noop("{name} is {role}, by invitation"),
    (True, True): gettext_noop("{name} is {role}, expert, by invitation"),
}


def invite(actor: Actor, project: Project, role: Role, uses: int = 1) -> str:
    """The secret of a link that lets `uses` people join."""
    return _invite(actor, [project], role, uses)


def invite_to_event(actor: Actor, event: Event, role: Role, uses: int = 1) -> str:
    """One link for all the event's projects that the actor leads now. A responder joins those that are on its map."""
    projects = [project for project in chain_led(actor, event) if role != Role.RESPONDER or project.kind.tells]
    if not projects:
        raise Refused(_("This event has nothing on a map, so a responder would have nothing to open."))
    return _invite(actor, projects, role, uses)


@transaction.atomic
def _invite(actor: Actor, projects: Sequence[Project], role: Role, uses: int) -> str:
    secret, stored = new_secret()
    expiry, maker = timezone.now() + INVITATION_LIFE, None if actor is OPERATOR else actor
    for project in projects:
        authorise(actor, project, Role.LEAD)
        project.invitations.create(digest=stored, role=role, uses_left=uses, expires_at=expiry, made_by=maker)
        log(
            actor,
            Deed.ACCESS,
            project,
            gettext_noop("An invitation for {uses} to join as {role}").format(uses=uses, role=role.name.lower()),
        )
    return secret


def withdraw_invitation(actor: Actor, project: Project, invitation_id: int) -> None:
    """Its link stops working for every project that the actor leads."""
    authorise(actor, project, Role.LEAD)
    link = Invitation.objects.filter(digest__in=project.invitations.filter(pk=invitation_id).values("digest"))
    for invitation in link if actor is OPERATOR else link.filter(project__in=projects_led(actor)):
        invitation.delete()
        log(actor, Deed.ACCESS, invitation.project, gettext_noop("An invitation was withdrawn"))


def find_invitation(secret: str) -> list[Invitation]:
    """Its row in each project."""
    rows = Invitation.objects.filter(digest=digest(secret), uses_left__gt=0, expires_at__gt=timezone.now())
    if found := list(rows.select_related("project").order_by("project_id")):
        return found
    raise NotFound(_("This invitation has been used, withdrawn or has expired. Ask the lead for a new one."))


@transaction.atomic
def accept_invitation(secret: str, user: User) -> list[Member]:
    """Joins its projects, saving the user first if they are new. Nobody's role is lowered by it."""
    rows = find_invitation(secret)
    if user.pk is None:
        user.save()
    role, made_at = Role(rows[0].role), rows[0].expires_at - INVITATION_LIFE
    projects = [row.project for row in rows]
    memberships = user.memberships.filter(project__in=projects).order_by("project_id")
    if memberships.filter(Q(left_at=None) | Q(left_at__gt=made_at), active=False).exists():
        raise Forbidden(_("You were removed from this project after this invitation was made. Ask for a new one."))
    joined = set(memberships.filter(active=True, role__gte=role).values_list("project", flat=True))
    if new := [project for project in projects if project.pk not in joined]:
        if not Invitation.objects.filter(digest=rows[0].digest, uses_left__gt=0).update(uses_left=F("uses_left") - 1):
            raise NotFound(_("This invitation has just been used up."))
        for project in new:
            set_role(OPERATOR, project, user, role, invited=True)
    return list(memberships)


def set_role(
    actor: Actor, project: Project, user: User, role: Role, *, expert: bool | None = None, invited: bool = False
) -> Member:
    """A lead changes a member's role. Only the operator, or an invitation, brings someone in."""
    authorise(actor, project, Role.LEAD)
    with writing(project) as locked:
        member = project.members.filter(user=user).first() or Member(project=project, user=user, role=role)
        if actor is not OPERATOR and not (member.pk and member.active):
            raise Refused(_("Invite them first."))
        if member.is_lead and role != Role.LEAD:
            _step_down(member)
        member.role, member.active = role, True
        member.expert = member.is_reviewer and (member.expert if expert is None else expert)
        if member.is_reviewer and member.standing == Member.Standing.PAUSED:
            member.standing = Member.Standing.NEW
        member.save()
        detail = _STANDINGS[member.expert, invited].format(name=user.username, role=role.name.lower())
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
        log(actor, Deed.ROLE, project, gettext_noop("{name} is removed").format(name=member.user.username))
        release(project, member.holds.all())
        team_changed(project)
        announce(project, Change.Topic.MEMBERS)


def set_excluded(actor: Actor, member: Member, excluded: bool) -> None:
    """Stops counting a member's answers, or counts them again. Decisions and models follow in the background."""
    authorise(actor, member.project, Role.LEAD)
    with writing(member.project) as project:
        member.excluded = excluded
        member.save(update_fields=["excluded"])
        log(
            actor,
            Deed.ROLE,
            project,
            gettext_noop("The answers of {member} are excluded").format(member=member)
            if excluded
            else gettext_noop("The answers of {member} count again").format(member=member),
        )
        if excluded:
            release(project, member.holds.all())
        enqueue(project, "resettle", Queue.HEAVY, str(member.pk))
        announce(project, Change.Topic.MEMBERS)


def _step_down(lead: Member) -> None:
    if not lead.project.members.filter(role=Role.LEAD, active=True).exclude(pk=lead.pk).exists():
        raise Refused(_("A project needs a lead. Make someone else one first."))
    # They know these links' secrets, and could let themselves back in.
    lead.project.invitations.filter(made_by=lead.user).delete()
