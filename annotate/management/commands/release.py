from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.releases import download_release, start_release
from annotate.formats.writing import save
from annotate.jobs.awaiting import see_through
from annotate.management.output import beside
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.releases import job_of
from annotate.tasks.authors import prepare_now

_CHOICES = ("seed", "silver", "identified", "licence", "credits")


class Command(BaseCommand):
    help = "Freezes a project's decisions under a name, with splits and a data card."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("name", help="such as v1.0")
        parser.add_argument("--output", type=Path, help="also save its zip here")
        parser.add_argument("--seed", type=int, default=0, help="splits the posts that no earlier release held")
        parser.add_argument("--silver", action="store_true", help="add the model's certified labels, in a folder apart")
        parser.add_argument("--identified", action="store_true", help="keep authors, contacts and every other field")
        parser.add_argument("--licence", "--license", default="", help="of the labels, such as 'CC BY 4.0'")
        parser.add_argument("--credits", default="", help="who made it, and whose data it builds on")

    def handle(self, *args: Any, slug: str, name: str, output: Path | None, **options: Any) -> None:
        project = find_project(slug)
        prepare_now(project)
        release = start_release(OPERATOR, project, name, **{choice: options[choice] for choice in _CHOICES})
        if job := job_of(release):
            see_through(job)
        release.refresh_from_db()
        beside(output, self).write(
            f"Released {name}: {release.gold_count:,} gold, {release.silver_count:,} silver. "
            f"SHA-256 {release.checksums['archive']}"
        )
        if output:
            save(download_release(OPERATOR, release).file.chunks(), output)
