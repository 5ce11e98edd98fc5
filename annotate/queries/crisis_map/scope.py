"""Which of an event's projects a person may see on its map."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.errors import NotFound
from annotate.kinds import all_kinds
from annotate.models import Event, ExactPoints, Project, Role
from annotate.queries.access import OPERATOR, Actor

# An annotator would see colleagues' answers and the keys to gold questions. A responder is never served an item.
VIEWERS = (Role.RESPONDER, Role.REVIEWER, Role.LEAD)


@dataclass(frozen=True)
class Scope:
    event: Event
    projects: list[Project]

    @cached_property
    def exact(self) -> set[int]:
        """The ids of the projects whose leads show authors' own points as they are."""
        chosen = ExactPoints.objects.filter(event=self.event, project__in=self.projects)
        return set(chosen.values_list("project", flat=True))

    @cached_property
    def key(self) -> str:
        parts = self.event.pk, [(project.pk, project.pk in self.exact) for project in self.projects]
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @cached_property
    def categories(self) -> dict[str, str]:
        """Names by code. The finest label set comes first, since it colours a post best."""
        names: dict[str, str] = {}
        for project in sorted(self.projects, key=lambda project: -len(project.labels)):
            if project.kind.tells == "labels":
                names |= {code: name for code, name in project.label_names.items() if code not in names}
        return names


def mapped_projects(actor: Actor) -> QuerySet[Project]:
    """A kind that has no findings, such as one about authors, puts nothing on any map."""
    projects = Project.objects.filter(kind_name__in=[name for name, kind in all_kinds().items() if kind.tells])
    if actor is OPERATOR:
        return projects
    return projects.filter(members__user=actor, members__active=True, members__role__in=VIEWERS)


def events_of(actor: Actor) -> QuerySet[Event]:
    return Event.objects.filter(projects__in=mapped_projects(actor)).distinct()


def scope_of(actor: Actor, event_id: int) -> Scope:
    projects = list(mapped_projects(actor).filter(events=event_id).order_by("pk"))
    if not projects:
        raise NotFound(_("There is no such event, or you are no responder, reviewer or lead in a project on it."))
    return Scope(Event.objects.get(pk=event_id), projects)
