"""Where an event seems to be, for a map and for a search."""

from annotate.models import Project
from learning.links.place import Whereabouts


def area_of(project: Project, event_id: int) -> Whereabouts:
    """Empty until the project's model has read the event's mentions."""
    area = project.areas.filter(event=event_id).first()
    return Whereabouts(area.box, [(lat, lon) for lat, lon in area.centres]) if area else Whereabouts(None, [])
