from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.db import transaction

from annotate.actions.accounts import ensure_user
from annotate.actions.people import set_role
from annotate.actions.tokens import create_token
from annotate.models import Role
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Prints a new API token, making the user if they are new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--name", default="", help="what will use it")
        for role in Role:
            parser.add_argument(f"--{role.name.lower()}", action="append", default=[], metavar="SLUG")

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        user = ensure_user(options["user"])
        for role in Role:
            for slug in options[role.name.lower()]:
                set_role(OPERATOR, find_project(slug), user, role)
        self.stdout.write(create_token(OPERATOR, user, options["name"]))
