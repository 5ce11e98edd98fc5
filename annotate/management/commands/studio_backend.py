from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from annotate.actions.studio_backend import close_backend, open_backend
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.studio_projects import backend_path


class Command(BaseCommand):
    help = "Prints a new token with which a Label Studio can use a project's model as its ML backend."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--revoke", action="store_true", help="end the last token, and make none")

    def handle(self, *args: Any, slug: str, revoke: bool, **options: Any) -> None:
        project = find_project(slug)
        if revoke:
            close_backend(OPERATOR, project)
            self.stdout.write("No token opens this project's model now.")
            return
        token = open_backend(OPERATOR, project)
        self.stdout.write("In Label Studio's Settings > Model, connect a model with Basic Authentication.")
        self.stdout.write(f"Backend URL: {settings.PUBLIC_URL or 'http://HOST:PORT'}{backend_path(project)}")
        self.stdout.write(f"User: crisismark\nPassword: {token}")
