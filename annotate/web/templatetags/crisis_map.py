"""Lets a page link to the maps that its reader may open."""

from django import template
from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotate.models import Event, Project
from annotate.queries.crisis_map.scope import events_of, mapped_projects

register = template.Library()


@register.simple_tag
def mapped_events(user: User, project: Project | None = None) -> QuerySet[Event]:
    if project is None:
        return events_of(user)
    return Event.objects.filter(projects__in=mapped_projects(user).filter(pk=project.pk))
