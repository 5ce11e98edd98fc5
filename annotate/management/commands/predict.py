from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.errors import Refused
from annotate.formats.reading import read_posts
from annotate.formats.source import Options
from annotate.formats.writing import save
from annotate.management.output import beside
from annotate.management.reading_options import add_reading_options, reading_options
from annotate.queries.access import find_project
from annotate.queries.asking import Origin
from annotate.queries.captions import recipes_for
from annotate.tasks.file_media import FileMedia
from annotate.tasks.predict import cautions, event_of_file, predictions, serving_learner, time_zone_of


class Command(BaseCommand):
    help = "Writes the serving model's answer for each post of a file, in order. It changes nothing in the project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path)
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--media", action="append", default=[], type=Path, help="a folder or zip not beside it")
        parser.add_argument("--event", default="", help="the event of the posts; by default the project's only one")
        add_reading_options(parser, labels=False)

    def handle(self, *args: Any, slug: str, file: Path, output: Path, **options: Any) -> None:
        project = find_project(slug)
        if output.resolve() == file.resolve():
            raise Refused(f"The output would replace {file}. Choose another with --output.")
        event = event_of_file(project, options["event"])
        reading = Options(time_zone=time_zone_of(project, event), **reading_options(options))
        posts = partial(read_posts, file, project.kind_name, project.labels, posts_only=True, options=reading)
        # Read through first, so that a bad row is refused before minutes are spent on the rows above it.
        count = sum(1 for _ in posts())
        for caution in cautions(project, event):
            self.stderr.write(caution)
        captioned = FileMedia(file, options["media"], recipes_for(project), self.stderr.write).captioned(posts)
        save(
            predictions(project, serving_learner(project, posts(), event), captioned, Origin(file, project, event)),
            output,
        )
        beside(output, self).write(f"Wrote suggestions for {count:,} post{'s' * (count != 1)} to {output}.")
