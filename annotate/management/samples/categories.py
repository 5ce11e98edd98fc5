"""A categories project."""

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.management.samples.places import POSTS
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR

SLUG = "sample-categories"


def make(event: Event) -> None:
    if not Project.objects.filter(slug=SLUG).exists():
        name = "Sample: what synthetic posts are about"
        project = create_project(OPERATOR, SLUG, "categories", name=name, preset="humaid")
        import_file(OPERATOR, project, POSTS, Choices(event_name=event.name))
