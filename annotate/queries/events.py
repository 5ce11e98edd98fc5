"""An event's sites and zones, ready to measure against, and who may change them."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from django.contrib.auth.models import User

from annotate.models import Event
from annotate.queries.access import OPERATOR, Actor, projects_led, usable_events
from learning.geography import Shapes

Layer = Literal["sites", "zones"]
LAYERS: dict[Layer, str] = {"sites": "impact site", "zones": "evacuation zone"}


class Indexed(NamedTuple):
    features: list[dict[str, Any]]
    shapes: Shapes


def may_change(actor: Actor, event: Event) -> bool:
    """A change alters every project that uses the event, so it takes a lead of them all, or an administrator."""
    if actor is OPERATOR:
        return True
    return usable_events(actor).filter(pk=event.pk).exists() and (actor.is_superuser or _leads_all(actor, event))


def _leads_all(user: User, event: Event) -> bool:
    return not event.projects.exclude(pk__in=projects_led(user)).exists()


def indexed(event: Event, layer: Layer) -> Indexed:
    # Ids recur, as after a restored backup, so an event with no revision has no key to be kept under.
    return (_indexed if event.revision else _indexed.__wrapped__)(event.pk, event.revision, layer)


def shapes_of(event: Event, layer: Layer) -> Shapes:
    return indexed(event, layer).shapes


@lru_cache(maxsize=32)
def _indexed(event_id: int, revision: str, layer: Layer) -> Indexed:
    features = Event.objects.values_list(layer, flat=True).get(pk=event_id)
    return Indexed(features, Shapes(features))
