from argparse import ArgumentParser
from typing import Any

from annotate.management.studio import StudioCommand
from annotate.queries.access import OPERATOR
from annotate.tasks.studio_pull import pull

_PROBLEMS_SHOWN = 20


class Command(StudioCommand):
    help = "Pulls a Label Studio project with its labels and annotators, making the project here if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--event", default="", help="made if it is new; by default, the project's only event")

    def handle(self, *args: Any, slug: str, url: str, project: int | None, event: str, **options: Any) -> None:
        with self.connect(url) as partner:
            imports = pull(OPERATOR, partner, slug, project, event, self.progress)
        if not imports:
            self.stdout.write("That project has no tasks yet.")
        for each in imports:
            self.stdout.write(
                f"Pulled into {each.event}. New posts: {each.added:,}. Already there: {each.known:,}. "
                f"New answers and skips: {each.annotations:,}. Rejected: {each.rejected:,}."
            )
            for problem in each.problems.defer("row").order_by("-rejected", "line")[:_PROBLEMS_SHOWN]:
                self.stdout.write(f"  row {problem.line}: {problem.cause}")
            if (more := each.rejected + each.notes - _PROBLEMS_SHOWN) > 0:
                self.stdout.write(f"  and {more:,} more; see the report on the project's Import page.")
