from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from annotate.actions.past_events import import_past_event, past_project
from annotate.errors import Refused
from annotate.formats.idrisi_download import CREDIT, EVENTS, KINDS, download
from annotate.models import Project
from annotate.queries.access import OPERATOR


class Command(BaseCommand):
    help = "Fetches IDRISI's labelled posts as past projects, one for each language, that every lead may learn from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--language", choices=list(EVENTS), help="by default, both")
        parser.add_argument("--kind", choices=list(KINDS), default="mentions")
        parser.add_argument("--url", default=settings.IDRISI_URL, help="the root of a copy of the repository")

    def handle(self, *args: Any, language: str | None, kind: str, url: str, **options: Any) -> None:
        for each in [language] if language else EVENTS:
            with TemporaryDirectory() as folder:
                files = {event: download(url, each, event, Path(folder)) for event in EVENTS[each]}
                if not any(files.values()):
                    raise Refused(f"{url} has none of IDRISI's {each} files under LMR/data.")
                project = past_project(OPERATOR, kind, each)
                for event, path in files.items():
                    self.stdout.write(f"{event}: {_import(project, event, path) if path else 'not on the server'}.")
            self.stdout.write(f"{project.slug} has {project.decided_count:,} decisions from {CREDIT}.")
            self.stdout.write(f"Tick it on a Models page, or run: crisismark models SLUG --learn-from {project.slug}")


def _import(project: Project, event: str, path: Path) -> str:
    report = import_past_event(project, event, path)
    project.refresh_from_db()
    return f"{report.added:,} posts added, {report.known:,} already there, {report.rejected:,} rejected"
