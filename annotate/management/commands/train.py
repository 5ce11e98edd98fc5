from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions.tuning import NothingToLearn
from annotate.errors import Refused
from annotate.management.progress import progress_on
from annotate.models import Project
from annotate.queries.access import find_project
from annotate.queries.tuning import serving_model
from annotate.tasks.train import train, tune


class Command(BaseCommand):
    help = "Fits a project's model to its labels, and returns when that model is serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--deep", action="store_true", help="first fine-tune the encoder, or resume doing so")
        parser.add_argument("--afresh", action="store_true", help="with --deep: from the base, not the last model")

    def handle(self, *args: Any, slug: str, deep: bool, afresh: bool, **options: Any) -> None:
        project = find_project(slug)
        if afresh and not deep:
            raise Refused("--afresh goes with --deep.")
        if deep:
            self.stdout.write(self._tune(project, afresh=afresh))
        version = train(project, progress_on(self.stdout))
        items = f"{version.examples:,} {project.kind.noun}{pluralize(version.examples)}"
        learned = f"learned from {items}" if version.examples else "is pretrained, because there is no label to learn"
        if tuned := serving_model(project):
            learned = f"is fine-tune {tuned.number} ({tuned.examples:,} decisions) under a head fitted to {items}"
        self.stdout.write(f"Model {version.number} is serving. It {learned}.")

    def _tune(self, project: Project, *, afresh: bool) -> str:
        if not project.kind.tuned_by:
            return f"A {project.kind_name} project has no encoder to fine-tune, so --deep changes nothing."
        try:
            model = tune(project, progress_on(self.stdout), afresh=afresh)
        except NothingToLearn as reason:
            return f"Nothing was fine-tuned. {reason}"
        return f"Fine-tune {model.number}: {model.verdict} {'It serves.' if model.serving else 'It does not serve.'}"
