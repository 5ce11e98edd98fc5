"""The demo's events and projects: one project of each kind, part labelled, with every post and answer synthetic."""

from annotate.management.samples import evacuation, relevance, storm
from annotate.models import Event


def make_all() -> None:
    """Those that are not there yet."""
    for sample in (storm, relevance, evacuation):
        if not Event.objects.filter(name=sample.EVENT).exists():
            sample.make()
