from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.feeding import catch_up
from annotate.actions.projects import create_project
from annotate.kinds import all_kinds
from annotate.models import Project
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Makes a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--kind", required=True, help=", ".join(all_kinds()))
        parser.add_argument("--preset", default="", help="the label set and guideline to start from")
        parser.add_argument("--language", help=f"{', '.join(Project.Language.values)}; by default en, or the feed's")
        parser.add_argument("--name", default="")
        parser.add_argument("--encoder", default="", help="a Hugging Face model's name, or a folder")
        parser.add_argument("--feed", metavar="SLUG", help="for links: the mentions project whose decisions it takes")

    def handle(self, *args: Any, slug: str, kind: str, **options: Any) -> None:
        chosen = {name: options[name] for name in ("name", "preset", "language", "encoder")}
        feed = find_project(options["feed"]) if options["feed"] else None
        chosen["language"] = chosen["language"] or (feed.language if feed else Project.Language.ENGLISH)
        project = create_project(OPERATOR, slug, kind, feed=feed, **chosen)
        self.stdout.write(f"Made the {project.kind_name} project {project.slug}.")
        if feed:
            catch_up(project)
            self.stdout.write(
                f"It takes the decisions of {feed.slug}: {project.item_count:,} {project.kind.noun}s so far."
            )
