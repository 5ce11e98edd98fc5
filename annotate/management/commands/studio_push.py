from argparse import ArgumentParser
from typing import Any

from annotate.management.studio import StudioCommand
from annotate.queries.access import OPERATOR, find_project
from annotate.tasks.studio_push import push


class Command(StudioCommand):
    help = "Pushes a project's posts, masked and with the model's suggestions, to a Label Studio."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--undecided", action="store_true", help="leave out the posts that are decided")
        parser.add_argument("--identified", action="store_true", help="keep authors, contacts and every other field")

    def handle(self, *args: Any, slug: str, url: str, project: int | None, **options: Any) -> None:
        ours, choices = find_project(slug), {name: options[name] for name in ("identified", "undecided")}
        with self.connect(url) as partner:
            self.stdout.write(str(push(OPERATOR, partner, ours, project, self.progress, **choices)))
