import shutil
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from annotate.actions import tuning
from annotate.errors import Refused
from annotate.models import Project
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.tuning import past_projects, require_fine_tuning, tuning_of
from annotate.tasks.train import train

_SWITCHES = {
    "automatic": "fine-tune when there are enough new decisions",
    "pretrain": "first read the unlabelled posts, as a masked language model",
    "shared": "let every lead on this server learn from this project",
}


class Command(BaseCommand):
    help = "Lists a project's fine-tuned models, after changing what they learn from or which one serves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--learn-from", nargs="*", metavar="SLUG", help="exactly these past projects")
        parser.add_argument("--base", help='a Hugging Face model\'s name or a folder; "" for the default')
        for name, meaning in _SWITCHES.items():
            parser.add_argument(f"--{name}", action=BooleanOptionalAction, help=meaning)
        parser.add_argument("--cancel", action="store_true", help="stop the fine-tune; train --deep resumes it")
        parser.add_argument("--discard", action="store_true", help="stop the fine-tune, and drop its checkpoint")
        parser.add_argument("--serve", type=int, metavar="N", help="roll back to fine-tune N; 0 is the pretrained")
        parser.add_argument("--download", type=int, metavar="N", help="write fine-tune N to --output")
        parser.add_argument("--output", type=Path, metavar="FILE.zip")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        require_fine_tuning(project)
        if (options["download"] is None) != (options["output"] is None):
            raise Refused("--download and --output go together.")
        self._change(project, options)
        if options["serve"] is not None:
            train(project)
        if options["output"]:
            stored = tuning.download_model(OPERATOR, project, options["download"])
            with stored.open("rb") as file, options["output"].open("wb") as output:
                shutil.copyfileobj(file, output)
        self._list(project)

    @transaction.atomic
    def _change(self, project: Project, options: dict[str, Any]) -> None:
        if chosen := {name: options[name] for name in ("base", *_SWITCHES) if options[name] is not None}:
            tuning.configure_tuning(OPERATOR, project, **chosen)
        if options["learn_from"] is not None:
            tuning.tick_past_projects(OPERATOR, project, [find_project(slug) for slug in options["learn_from"]])
        if options["cancel"]:
            tuning.cancel_tuning(OPERATOR, project)
        if options["discard"]:
            tuning.discard_tuning(OPERATOR, project)
        if options["serve"] is not None:
            tuning.serve_model(OPERATOR, project, options["serve"])

    def _list(self, project: Project) -> None:
        chosen = tuning_of(project)
        switches = ", ".join(f"{name}: {'on' if getattr(chosen, name) else 'off'}" for name in _SWITCHES)
        self.stdout.write(f"Base: {chosen.base or 'the default'}; {switches}.")
        self.stdout.write(f"Past projects: {', '.join(source.slug for source in past_projects(project)) or 'none'}.")
        for model in project.tuned_models.order_by("-number"):
            state = "Serving" if model.serving else model.get_state_display()
            self.stdout.write(f"{model.number}. {state}. {model.examples:,} decisions. {model.verdict}".strip())
