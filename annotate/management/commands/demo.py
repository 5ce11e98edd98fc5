from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from annotate.actions.accounts import administrators
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_event, create_project
from annotate.management.commands import serve
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR

SLUG = "sample-mentions"
LINKS_SLUG = "sample-links"
POSTS = Path(__file__).parents[1] / "sample_posts.csv"
MENTIONS = POSTS.with_name("sample_mentions.jsonl")
EVENT = "An invented storm"


class Command(serve.Command):
    help = "Runs the web server and its workers, with sample projects of synthetic posts."

    @transaction.atomic
    def newcomer(self) -> User:
        administrator = administrators()[0]
        if not Project.objects.filter(slug=SLUG).exists():
            event = create_event(OPERATOR, EVENT, type=Event.Type.STORM, synthetic=True)
            project = create_project(OPERATOR, SLUG, "mentions", name="Sample: places in synthetic posts")
            import_file(OPERATOR, project, POSTS, Choices(event_name=event.name))
        if not Project.objects.filter(slug=LINKS_SLUG).exists():
            name = "Sample: those places on the map"
            project = create_project(OPERATOR, LINKS_SLUG, "links", name=name, feed=Project.objects.get(slug=SLUG))
            # Its feed has decided nothing yet, and there should be something to link at once.
            import_file(OPERATOR, project, MENTIONS, Choices(event_name=EVENT))
        return administrator
