from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.backups import back_up


class Command(BaseCommand):
    help = "Writes the database, the stored files and the secret to one zip file. People can go on labelling."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        back_up(file)
        self.stdout.write(f"Wrote {file}. It holds every post unmasked, so keep it as safe as the server.")
