from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand
from django.urls import reverse

from annotate.actions.accounts import administrators, make_sign_in_link
from annotate.management.serving import address_of, listen, serve
from annotate.models import Queue
from annotate.queries.access import OPERATOR


class Command(BaseCommand):
    help = "Runs the web server and its workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-workers", action="store_true", help="when they are started with `worker`")

    def handle(self, *args: Any, host: str, port: int, no_workers: bool, **options: Any) -> None:
        listener = listen(host, port)
        address = address_of(listener)
        self.stdout.write(f"Crisismark is at {address}/")
        if newcomer := self.newcomer():
            path = reverse("one-time", args=[make_sign_in_link(OPERATOR, newcomer)])
            self.stdout.write(f"Sign in once as {newcomer.username}: {address}{path}")
        self.stdout.flush()
        serve(listener, [] if no_workers else Queue.values)

    def newcomer(self) -> User | None:
        """The administrator, for as long as none has a password."""
        everyone = administrators()
        return None if any(user.has_usable_password() for user in everyone) else everyone[0]
