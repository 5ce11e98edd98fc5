"""Who may do what. To someone outside a project, it does not exist."""

from collections.abc import Collection
from enum import Enum
from typing import Final

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate.errors import Forbidden, NotFound, Refused
from annotate.models import Event, Invitation, Member, Project, Role
from annotate.queries.prepared import prepared_first


class Operator(Enum):
    """Whoever runs commands on the server. They hold the database, so nothing is refused them."""

    OPERATOR = "operator"


OPERATOR: Final = Operator.OPERATOR
Actor = User | Operator


def membership(user: User, slug: str, role: Role = Role.ANNOTATOR) -> Member:
    """The user's place in a project, if it is at least `role`."""
    member = _member(user, slug)
    if member is None:
        raise NotFound(_("There is no such project, or you are not in it."))
    if member.role < role and member.is_responder:
        raise Forbidden(_("A responder can open only the event’s map and its impact. They are on the home page."))
    if member.role < role:
        raise Forbidden(_("Only a {role} of this project can do that.").format(role=role.label.lower()))
    member.user = user
    return member


@prepared_first
def _member(user: User, slug: str) -> QuerySet[Member]:
    return Member.objects.select_related("project").filter(user=user, project__slug=slug, active=True)


def authorise(actor: Actor, project: Project, role: Role) -> Member | None:
    """Refuses an actor below `role`. Returns their membership, which the operator does not have."""
    return None if actor is OPERATOR else membership(actor, project.slug, role)


def is_administrator(actor: Actor) -> bool:
    return actor is OPERATOR or actor.is_superuser


def require_administrator(actor: Actor) -> None:
    if not is_administrator(actor):
        raise Forbidden(_("Only an administrator can do that."))


def require_places(project: Project) -> None:
    if not project.kind.uses_places:
        raise Refused(_("This kind of project has no gazetteer."))


def find_project(slug: str) -> Project:
    """For commands."""
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        raise NotFound(
            _("There is no project “{slug}”. Make it with: crisismark create_project {slug} --kind KIND").format(
                slug=slug
            )
        )
    return project


def projects_led(user: User) -> QuerySet[Project]:
    return Project.objects.filter(members__user=user, members__role=Role.LEAD, members__active=True)


def feeds_for(user: User, kinds: Collection[str]) -> QuerySet[Project]:
    return projects_led(user).filter(kind_name__in=kinds)


def open_invitations(project: Project) -> QuerySet[Invitation]:
    return project.invitations.filter(uses_left__gt=0, expires_at__gt=timezone.now())


def may_create(actor: Actor) -> bool:
    """Administrators and leads start events and projects."""
    return actor is OPERATOR or actor.is_superuser or projects_led(actor).exists()


def usable_events(actor: Actor) -> QuerySet[Event]:
    """The events whose posts the actor may read and add to: those of projects that they lead, and their unused ones."""
    if actor is OPERATOR:
        return Event.objects.all()
    return Event.objects.filter(Q(owner=actor, projects=None) | Q(projects__in=projects_led(actor))).distinct()
