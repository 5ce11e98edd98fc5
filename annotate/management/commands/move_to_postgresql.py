import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from annotate.actions.backups import back_up
from annotate.errors import Refused
from annotate.jobs.worker import is_staffed
from annotate.models import Queue


class Command(BaseCommand):
    help = "Copies this installation into an empty PostgreSQL database. The SQLite file is left as it is."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", help="postgresql://USER@HOST:5432/NAME; PGPASSWORD can hold the password")
        parser.add_argument("--s3", default="", metavar="URL", help="a bucket to copy the stored files into")

    def handle(self, *args: Any, url: str, s3: str, **options: Any) -> None:
        if any(map(is_staffed, Queue.values)):
            raise Refused("Stop the server first: answers given from now on would not be copied.")
        target = {"CRISISMARK_DATABASE_URL": url} | ({"CRISISMARK_S3_URL": s3} if s3 else {})
        with TemporaryDirectory(dir=settings.HOME) as folder:
            archive = Path(folder, "installation.zip")
            back_up(archive)
            done = subprocess.run(
                [sys.executable, sys.argv[0], "restore", archive],
                env=os.environ | target | {"CRISISMARK_SECRET": settings.SECRET_KEY},
                capture_output=True,
                text=True,
                check=False,
            )
        if done.returncode:
            raise Refused(done.stderr.strip())
        self.stdout.write(f"Copied. From now on set {' and '.join(target)} to what you gave here.")
        if not settings.SECRET_GIVEN:
            self.stdout.write(f"Set CRISISMARK_SECRET to the contents of {settings.HOME / 'secret'}.")
