from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.projects import create_project
from annotate.kinds import all_kinds
from annotate.models import Project
from annotate.queries.access import OPERATOR


class Command(BaseCommand):
    help = "Makes a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--kind", required=True, help=", ".join(all_kinds()))
        parser.add_argument("--preset", default="", help="the label set and guideline to start from")
        parser.add_argument("--language", default="en", help=", ".join(Project.Language.values))
        parser.add_argument("--name", default="")
        parser.add_argument("--encoder", default="", help="a Hugging Face model's name, or a folder")

    def handle(self, *args: Any, slug: str, kind: str, **options: Any) -> None:
        chosen = {name: options[name] for name in ("name", "preset", "language", "encoder")}
        project = create_project(OPERATOR, slug, kind, **chosen)
        self.stdout.write(f"Made the {project.kind_name} project {project.slug}.")
