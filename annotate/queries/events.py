"""An event's sites and zones, ready to measure against, and who may change them."""

from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Literal

import shapely
from django.contrib.auth.models import User
from shapely.geometry import mapping, shape

from annotate.models import Event
from annotate.queries.access import OPERATOR, Actor, projects_led, usable_events
from learning.geography import Shapes

Layer = Literal["sites", "zones"]
LAYERS: dict[Layer, str] = {"sites": "impact site", "zones": "evacuation zone"}
_MOST_CORNERS = 1000  # Of an outline that an editor is sent with each post.


class Indexed:
    def __init__(self, features: list[dict[str, Any]]) -> None:
        self.features = features
        self.shapes = Shapes(features)
        written = (feature["properties"].get("time") for feature in features)
        self.times = [datetime.fromisoformat(time) if time else None for time in written]
        self.earliest = min(filter(None, self.times), default=None)
        self.lightened = cache(self._lightened)

    def _lightened(self, at: int) -> dict[str, Any]:
        outline = shape(self.features[at]["geometry"])
        if shapely.get_num_coordinates(outline) <= _MOST_CORNERS:
            return self.features[at]
        return {**self.features[at], "geometry": mapping(outline.simplify(outline.envelope.length / _MOST_CORNERS))}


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
    return Indexed(Event.objects.values_list(layer, flat=True).get(pk=event_id))
