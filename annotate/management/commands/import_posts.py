from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions.feeding import catch_up
from annotate.actions.importing import Choices, import_file
from annotate.errors import Refused
from annotate.formats.times import DATE_ORDERS
from annotate.models import Import
from annotate.queries.access import OPERATOR, find_project

_PROBLEMS_SHOWN = 200


class Command(BaseCommand):
    help = "Imports posts, and their labels, from IDRISI-R or IDRISI-D JSONL, CSV, TSV or a Label Studio export."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("files", nargs="+", type=Path, metavar="file")
        parser.add_argument("--event", default="", help="made if it is new; by default, the project's only event")
        parser.add_argument("--posts-only", action="store_true", help="ignore the labels in the files")
        parser.add_argument("--encoding", default="", help="of files that are not in Unicode, such as cp1252 or gbk")
        parser.add_argument("--date-order", default="", choices=DATE_ORDERS, help="for dates such as 01/02/2024")

    def handle(self, *args: Any, slug: str, files: list[Path], event: str, **options: Any) -> None:
        project = find_project(slug)
        choices = Choices(
            event_name=event, **{name: options[name] for name in ("posts_only", "encoding", "date_order")}
        )
        refusals = []
        for path in files:
            try:
                report = import_file(OPERATOR, project, path, choices, self._progress if self.stdout.isatty() else None)
            except Refused as refusal:
                refusals.append(f"{path}: {refusal}")
            else:
                self._report(path, report)
        for fed in project.fed_projects.all():
            catch_up(fed)
        if refusals:
            raise Refused("\n".join(refusals))

    def _progress(self, done: int, total: int) -> None:
        self.stdout.write(f"{done / total:4.0%}", ending="\r")
        self.stdout.flush()

    def _report(self, path: Path, report: Import) -> None:
        parts = [f"{report.added:,} post{pluralize(report.added)} added to {report.event}"]
        if report.known:
            parts.append(f"{report.known:,} already there")
        counts = {"mention": report.parts, "variant": report.variants, "decision": report.decisions}
        counts |= {"annotation": report.annotations, "rejected row": report.rejected, "note": report.notes}
        parts += [f"{count:,} {what}{pluralize(count)}" for what, count in counts.items() if count]
        self.stdout.write(f"{path} ({report.format}): {', '.join(parts)}.")
        for problem in report.problems.order_by("-rejected", "line", "pk")[:_PROBLEMS_SHOWN]:
            self.stdout.write(f"  {report.unit} {problem.line}{', rejected' * problem.rejected}: {problem.cause}")
        if (more := report.rejected + report.notes - _PROBLEMS_SHOWN) > 0:
            self.stdout.write(f"  and {more:,} more; see the report on the project's Import page.")
