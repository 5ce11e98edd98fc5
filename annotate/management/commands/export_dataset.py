from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions.exporting import OPTIONS, start_export
from annotate.formats.archives import MEDIA_TYPE
from annotate.formats.writing import save, save_folder
from annotate.management.output import beside
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.exported_posts import SILVER_TIER
from annotate.tasks.authors import prepare_now


class Command(BaseCommand):
    help = "Writes a project's decided posts to a file, pseudonymised unless --identified is given."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--format",
            required=True,
            help="idrisi-jsonl, idrisi-bilou, idrisi-lmd, label-studio, conll, csv, jsonl, geojson, huggingface, "
            "answers or label-studio-answers",
        )
        parser.add_argument("--output", required=True, type=Path, help="for huggingface, a new folder or a .zip")
        parser.add_argument("--identified", action="store_true", help="keep authors, contacts and every other field")
        parser.add_argument("--unlabelled", action="store_true", help="also write the posts that are not decided")
        parser.add_argument("--silver", action="store_true", help="also write the model's certified labels, marked")

    def handle(self, *args: Any, slug: str, output: Path, **options: Any) -> None:
        project = find_project(slug)
        prepare_now(project)
        export = start_export(OPERATOR, project, options["format"], **{name: options[name] for name in OPTIONS})
        unpacked = export.writer.media_type == MEDIA_TYPE and output.suffix != ".zip" and output.parent != Path("/dev")
        (save_folder if unpacked else save)(export, output)
        privacy = "identified" if options["identified"] else "pseudonymised"
        lines = [
            f"Wrote {export.posts:,} {export.noun}{pluralize(export.posts)} to {output}, {privacy}.",
            *export.losses(),
        ]
        undecided = project.items.filter(withdrawn=False, decision=None)
        left = (undecided.exclude(SILVER_TIER.wanted) if options["silver"] else undecided).count()
        if left and not (options["unlabelled"] or export.raw):
            what = f"{project.kind.noun}{pluralize(left)} " if project.kind.fed_by else ""
            lines.append(
                f"{left:,} {what}with no decision yet {pluralize(left, 'was,were')} left out; --unlabelled adds them."
            )
        if project.kind.fed_by and not export.raw and (withdrawn := project.items.filter(withdrawn=True).count()):
            lines.append(f"{withdrawn:,} that the feed has withdrawn {pluralize(withdrawn, 'was,were')} left out.")
        beside(output, self).write("\n".join(lines))
