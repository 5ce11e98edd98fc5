"""What the commands that call a Label Studio share."""

import sys
from argparse import ArgumentParser
from contextlib import AbstractContextManager
from getpass import getpass

from django.conf import settings
from django.core.management import BaseCommand

from annotate.errors import Refused
from annotate.management.progress import show_progress
from annotate.tasks.studio_client import Partner, connected


class StudioCommand(BaseCommand):
    """The token is no argument, since other users of the machine can read those."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--url", default="", help="of Label Studio; by default, LABEL_STUDIO_URL")
        parser.add_argument("--project", type=int, metavar="NUMBER", help="in Label Studio; by default, the last used")

    def connect(self, url: str) -> AbstractContextManager[Partner]:
        if not (url := url or settings.STUDIO_URL):
            raise Refused("Give Label Studio's address with --url, or in LABEL_STUDIO_URL.")
        token = settings.STUDIO_TOKEN or (getpass("Label Studio's access token: ") if sys.stdin.isatty() else "")
        return connected(url, token.strip())

    def progress(self, activity: str, done: int, total: int) -> None:
        show_progress(self.stdout, activity, done, total)
