"""The demo's projects. Each module's `make(event)` adds its own, unless that is there already."""

import pkgutil
from importlib import import_module

from annotate.actions.projects import create_event
from annotate.models import Event
from annotate.queries.access import OPERATOR

EVENT = "An invented storm"


def make_all() -> None:
    event = Event.objects.filter(name=EVENT).first()
    event = event or create_event(OPERATOR, EVENT, type=Event.Type.STORM, synthetic=True)
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").make(event)
