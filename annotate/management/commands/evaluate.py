import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.errors import Refused
from annotate.formats.labels import has_parts
from annotate.formats.reading import read_posts
from annotate.queries.access import find_project
from annotate.tasks.evaluate import evaluate_links
from annotate.tasks.predict import cautions, event_of_file
from learning.links.evaluation import figures, table


class Command(BaseCommand):
    help = "Scores a links project's model on a file of linked mentions, leaving out posts that it has labels for."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("file", type=Path)
        parser.add_argument("--event", default="", help="the event of the posts; by default the project's only one")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, file: Path, **options: Any) -> None:
        project = find_project(slug)
        if not has_parts(project.kind_name):
            raise Refused(f"Only a links project can be evaluated, and {slug} is for {project.kind_name}.")
        posts = list(read_posts(file, project.kind_name, project.labels))
        if not any(part.answer and part.answer["place"] for post in posts for part in post.parts):
            raise Refused(f"{file}: No mention in it is linked to a place.")
        event = event_of_file(project, options["event"])
        for caution in cautions(project, event):
            self.stderr.write(caution)
        scores, left_out = evaluate_links(project, posts, event)
        if options["json"]:
            self.stdout.write(json.dumps({"posts_left_out": left_out, **figures(scores)}))
        else:
            self.stdout.write(f"Left out {left_out:,} of {len(posts):,} posts, as labelled in the project or repeated.")
            self.stdout.write(table(scores))
