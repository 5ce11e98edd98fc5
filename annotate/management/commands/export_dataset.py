from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.formats.writing import save
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.exports import Export
from annotate.tasks.authors import prepare_now


class Command(BaseCommand):
    help = "Writes a project's decided posts to a file, pseudonymised unless --identified is given."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", required=True, help="such as idrisi-jsonl, idrisi-bilou, idrisi-lmd or geojson")
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--identified", action="store_true", help="keep authors, contacts and every other field")
        parser.add_argument("--unlabelled", action="store_true", help="also write the posts that are not decided")

    def handle(self, *args: Any, slug: str, output: Path, identified: bool, unlabelled: bool, **options: Any) -> None:
        project = find_project(slug)
        prepare_now(project)
        export = Export(OPERATOR, project, options["format"], identified=identified, unlabelled=unlabelled)
        save(export, output)
        privacy = "identified" if identified else "pseudonymised"
        noun = "author" if project.kind.by_author else "post"
        lines = [f"Wrote {export.posts:,} {noun}{pluralize(export.posts)} to {output}, {privacy}.", *export.losses()]
        if (left := project.items.filter(withdrawn=False, decision=None).count()) > 0 and not unlabelled:
            what = f"{project.kind.noun}{pluralize(left)} " if project.kind.fed_by else ""
            lines.append(
                f"{left:,} {what}with no decision yet {pluralize(left, 'was,were')} left out; --unlabelled adds them."
            )
        if project.kind.fed_by and (withdrawn := project.items.filter(withdrawn=True).count()):
            lines.append(f"{withdrawn:,} that the feed has withdrawn {pluralize(withdrawn, 'was,were')} left out.")
        # The output may be /dev/stdout itself.
        (self.stdout if output.is_file() and output.parent != Path("/dev") else self.stderr).write("\n".join(lines))
