"""Where an event seems to be, for a map and for a search."""

from typing import NamedTuple

from annotate.models import Project
from learning.links.place import Point


class Whereabouts(NamedTuple):
    box: list[float] | None  # West, south, east, north.
    centres: list[Point]  # For a search's `near`, the surest first.


def area_of(project: Project, event_id: int) -> Whereabouts:
    """Empty until the project's model has read the event's mentions."""
    area = project.areas.filter(event=event_id).first()
    return Whereabouts(area.box, [(lat, lon) for lat, lon in area.centres]) if area else Whereabouts(None, [])
