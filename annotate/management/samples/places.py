"""A mentions project, and the links project that it feeds."""

from pathlib import Path

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR

SLUG = "sample-mentions"
LINKS_SLUG = "sample-links"
POSTS = Path(__file__).with_name("posts.csv")
MENTIONS = POSTS.with_name("mentions.jsonl")


def make(event: Event) -> None:
    if not Project.objects.filter(slug=SLUG).exists():
        project = create_project(OPERATOR, SLUG, "mentions", name="Sample: places in synthetic posts")
        import_file(OPERATOR, project, POSTS, Choices(event_name=event.name))
    if not Project.objects.filter(slug=LINKS_SLUG).exists():
        name = "Sample: those places on the map"
        project = create_project(OPERATOR, LINKS_SLUG, "links", name=name, feed=Project.objects.get(slug=SLUG))
        # Its feed has decided nothing yet, and there should be something to link at once.
        import_file(OPERATOR, project, MENTIONS, Choices(event_name=event.name))
