import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.formats.places.rows import read_point
from annotate.queries.access import find_project
from annotate.queries.gazetteer.search import Gazetteer


class Command(BaseCommand):
    help = "Prints the places that a project's gazetteer finds for a text, best first, as JSON lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("text")
        parser.add_argument("--near", nargs=2, action="append", default=[], metavar=("LAT", "LON"))
        parser.add_argument("--limit", type=int, default=9)

    def handle(self, *args: Any, slug: str, text: str, near: list[list[str]], limit: int, **options: Any) -> None:
        project = find_project(slug)
        points = [(point["lat"], point["lon"]) for point in (read_point(*given) for given in near)]
        for match in Gazetteer(project).search(text, points, limit=max(0, limit)):
            self.stdout.write(json.dumps({**match.place, "likeness": round(match.likeness, 3)}, ensure_ascii=False))
