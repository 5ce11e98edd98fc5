import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.releases import download_release
from annotate.errors import Refused
from annotate.formats.records import printable
from annotate.formats.writing import save
from annotate.models import Project
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.releases import Difference, difference, find_release, releases_of, require_ready


class Command(BaseCommand):
    help = "Lists a project's releases, or saves one, prints its data card, or shows how two differ."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--download", metavar="NAME", help="as a zip; needs --output")
        action.add_argument("--card", metavar="NAME")
        action.add_argument("--diff", nargs=2, metavar=("OLD", "NEW"))
        parser.add_argument("--output", type=Path)
        parser.add_argument("--ids-only", action="store_true", help="download the variant that has no text")
        parser.add_argument("--json", action="store_true", help="print the difference as JSON")

    def handle(self, *args: Any, slug: str, output: Path | None, ids_only: bool, **options: Any) -> None:
        project = find_project(slug)
        if (options["download"] is None) != (output is None):
            raise Refused("To save a release, give both --download NAME and --output FILE.")
        if output:
            release = find_release(OPERATOR, project, options["download"])
            save(download_release(OPERATOR, release, ids_only=ids_only).file.chunks(), output)
        elif options["card"] is not None:
            require_ready(release := find_release(OPERATOR, project, options["card"]))
            self.stdout.write(release.card)
        elif options["diff"]:
            found = difference(OPERATOR, *(find_release(OPERATOR, project, name) for name in options["diff"]))
            self.stdout.write(_as_json(found) if options["json"] else "\n".join(_as_lines(found)))
        else:
            self.stdout.write("\n".join(_listing(project)) or f"There is none yet. Make one with: release {slug} v1")


def _listing(project: Project) -> list[str]:
    return [
        f"{each.name}  {each.created_at:%Y-%m-%d %H:%M}  {each.state}, {each.gold_count:,} gold, "
        f"{each.silver_count:,} silver  {each.checksums.get('archive', '')}"
        for each in releases_of(OPERATOR, project)
    ]


def _as_json(found: Difference) -> str:
    return json.dumps({**found.counts, "types": found.types, "changes": [each._asdict() for each in found.changes]})


def _as_lines(found: Difference) -> list[str]:
    return [
        ", ".join(f"{count:,} {what}" for what, count in found.counts.items()),
        *(f"{code}: {before:,} to {after:,}" for code, (before, after) in found.types.items() if before != after),
        *(
            printable(f"{each.what}{' silver' * each.silver} {each.id}: {each.before or '-'} => {each.after or '-'}")
            for each in found.changes
        ),
    ]
