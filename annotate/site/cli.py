"""The `crisismark` console script."""

import os
import sys
from io import TextIOWrapper
from typing import cast

import django
from django.conf import settings
from django.core.management import BaseCommand, call_command, execute_from_command_line
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotate.errors import Refused

_NEED_NO_DATABASE = {"help", "--help", "-h", "--version", "check", "makemigrations", "migrate", "restore", "simulate"}


def main() -> None:
    """Runs one command on an up-to-date database. A failure is one message, unless `--traceback` is given."""
    # Not setdefault: a shell set up for another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotate.site.settings"
    os.umask(0o077)
    BaseCommand.requires_system_checks = []  # They load every page, which doubles a command's start. `check` runs them.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        django.setup()
        if len(sys.argv) > 1 and sys.argv[1] not in _NEED_NO_DATABASE:
            _migrate()
        execute_from_command_line(["crisismark", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(str(error) if isinstance(error, Refused | OSError) else f"{type(error).__name__}: {error}")


def _migrate() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(1)")  # Against other machines, until the connection closes.
        call_command("migrate", verbosity=0)
        connection.close()
