from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_project
from annotate.actions.tuning import configure_tuning
from annotate.errors import Refused
from annotate.formats.idrisi_download import ADDRESS, CREDIT, EVENTS, download
from annotate.models import Project
from annotate.queries.access import OPERATOR

# By kind: the end of the project's slug, and the preset that has IDRISI's labels.
_KINDS = {"mentions": ("", ""), "categories": ("-categories", "humaid")}


class Command(BaseCommand):
    help = "Fetches IDRISI's labelled posts as past projects, one for each language, that every lead may learn from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--language", choices=list(EVENTS), help="by default, both")
        parser.add_argument("--kind", choices=list(_KINDS), default="mentions")
        parser.add_argument("--url", default=ADDRESS, help="the root of a copy of the repository")

    def handle(self, *args: Any, language: str | None, kind: str, url: str, **options: Any) -> None:
        for each in [language] if language else EVENTS:
            with TemporaryDirectory() as folder:
                files = {event: download(url, each, event, Path(folder)) for event in EVENTS[each]}
                if not any(files.values()):
                    raise Refused(f"{url} has none of IDRISI's {each} files under LMR/data.")
                project = _project(kind, each)
                for event, path in files.items():
                    self.stdout.write(f"{event}: {_import(project, event, path) if path else 'not on the server'}.")
            self.stdout.write(f"{project.slug} has {project.decided_count:,} decisions from {CREDIT}.")
            self.stdout.write(f"Tick it on a Models page, or run: crisismark models SLUG --learn-from {project.slug}")


@transaction.atomic
def _project(kind: str, language: str) -> Project:
    ending, preset = _KINDS[kind]
    slug, name = f"idrisi-{language}{ending}", f"IDRISI {Project.Language(language).label} {kind} (CC BY 4.0)"
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        project = create_project(OPERATOR, slug, kind, name=name, preset=preset, language=language)
        configure_tuning(OPERATOR, project, shared=True)
    elif project.kind_name != kind:
        raise Refused(f"There is already a {project.kind_name} project called {slug}.")
    return project


def _import(project: Project, event: str, path: Path) -> str:
    try:
        report = import_file(OPERATOR, project, path, Choices(event_name=f"IDRISI {event}"))
    except Refused as refusal:
        raise Refused(f"{event}: {refusal}") from None
    project.refresh_from_db()
    return f"{report.added:,} posts added, {report.known:,} already there, {report.rejected:,} rejected"
