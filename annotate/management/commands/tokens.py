from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand

from annotate.actions.tokens import revoke_token, tokens_of
from annotate.errors import NotFound
from annotate.queries.access import OPERATOR


class Command(BaseCommand):
    help = "Lists a user's API tokens, or revokes one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--revoke", type=int, metavar="NUMBER")

    def handle(self, *args: Any, user: str, revoke: int | None, **options: Any) -> None:
        owner = User.objects.filter(username__iexact=user).first()
        if owner is None:
            raise NotFound(f"There is no user “{user}”.")
        if revoke is not None:
            revoke_token(OPERATOR, owner, revoke)
        lines = []
        for token in tokens_of(OPERATOR, owner):
            used = f"last used {token.last_used_at:%Y-%m-%d %H:%M} UTC" if token.last_used_at else "no use recorded"
            lines.append(f"{token}: made {token.created_at:%Y-%m-%d}, {used}")
        self.stdout.write("\n".join(lines) or f"{owner.username} has no tokens.")
