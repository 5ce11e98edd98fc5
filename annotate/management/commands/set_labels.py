from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.labels import adopt
from annotate.errors import Refused
from annotate.formats.label_sets import preset_of
from annotate.formats.source import Options
from annotate.management.reading_options import add_reading_options, reading_options
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Replaces a project's labels by a preset's, or by those that files use. `configure` changes single labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--preset")
        source.add_argument("--from", dest="files", nargs="+", type=Path, metavar="FILE", help="labelled posts")
        add_reading_options(parser)

    def handle(self, *args: Any, slug: str, preset: str | None, files: list[Path] | None, **options: Any) -> None:
        project = find_project(slug)
        if files and not project.kind.preset_for:
            raise Refused(f"A {project.kind_name} project cannot take its labels from a file.")
        found = (
            preset_of(files, project.kind_name, Options(**reading_options(options)))
            if files
            else project.kind.preset(preset or "")
        )
        adopt(OPERATOR, project, found)
        self.stdout.write(f"{project.slug} has the labels: {', '.join(project.codes)}.")
