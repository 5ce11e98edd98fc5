from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand
from django.urls import reverse

from annotate.actions.accounts import ensure_user, make_sign_in_link
from annotate.errors import NotFound
from annotate.queries.access import OPERATOR


class Command(BaseCommand):
    help = "Prints a link that signs a user in once, and lets them choose a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--administrator", action="store_true", help="make them one, and make them if they are new")
        parser.add_argument("--port", type=int, default=8000, help="the port given to `serve`")

    def handle(self, *args: Any, user: str, administrator: bool, port: int, **options: Any) -> None:
        if not administrator and not User.objects.filter(username__iexact=user).exists():
            raise NotFound(f"There is no user “{user}”. `create_token` and `--administrator` make one.")
        secret = make_sign_in_link(OPERATOR, ensure_user(user, administrator=administrator))
        self.stdout.write((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + reverse("one-time", args=[secret]))
