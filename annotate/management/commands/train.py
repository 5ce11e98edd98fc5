from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.models import Job
from annotate.queries.access import find_project
from annotate.tasks.train import train


class Command(BaseCommand):
    help = "Fits a project's model to its labels, and returns when that model is serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        version = train(project, self._progress)
        items = f"{version.examples:,} {project.kind.noun}{pluralize(version.examples)}"
        learned = f"learned from {items}" if version.examples else "is pretrained, because there is no label to learn"
        self.stdout.write(f"Model {version.number} is serving. It {learned}.")

    def _progress(self, job: Job) -> None:
        if self.stdout.isatty() and job.total:
            self.stdout.write(f"{job.activity}: {job.done / job.total:4.0%}\x1b[K", ending="\r")
            self.stdout.flush()
