import os
from argparse import SUPPRESS, ArgumentParser
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.indexing import catch_up_index
from annotate.jobs.worker import work
from annotate.models import Queue

_NICENESS = 5  # Where cores are few, an answer goes before the work that follows from it.


class Command(BaseCommand):
    help = "Runs one worker: `fast` suggests and retrains, `heavy` imports."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", required=True, choices=Queue.values)
        parser.add_argument("--parent", type=int, help=SUPPRESS)

    def handle(self, *args: Any, queue: str, parent: int | None, **options: Any) -> None:
        os.nice(_NICENESS)
        if queue == Queue.HEAVY:
            import_module("annotate.tasks.import_file")  # So that the first import starts at once.
            catch_up_index()
        work(queue, parent)
        # A job's thread may be inside native code, which aborts if the interpreter is taken down around it.
        os._exit(0)
