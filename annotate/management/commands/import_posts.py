from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions import sifting
from annotate.actions.feeding import catch_up
from annotate.actions.importing import Choices, import_file, preview_file
from annotate.actions.labels import adopt_column
from annotate.errors import Refused
from annotate.formats.columns import PARTS
from annotate.formats.records import printable
from annotate.formats.source import Options
from annotate.management.progress import show_progress
from annotate.management.reading_options import add_reading_options, reading_options
from annotate.models import Import, ImportProblem, Project
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.imports import Preview, Problem, previewed_text
from annotate.queries.media import counts_of_import
from annotate.tasks.authors import prepare_and_report

_PROBLEMS_SHOWN = 200
_POSTS_PREVIEWED = 10


class Command(BaseCommand):
    help = "Imports posts, and their labels, from files, archives or folders. The format is found from the content."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("files", nargs="+", type=Path, metavar="file")
        parser.add_argument("--event", default="", help="made if it is new; by default, the project's only event")
        parser.add_argument("--posts-only", action="store_true", help="ignore the labels in the files")
        parser.add_argument(
            "--media", action="append", default=[], type=Path, metavar="PATH", help="a folder or zip of their media"
        )
        parser.add_argument("--preview", action="store_true", help="show how the files are read, and import nothing")
        add_reading_options(parser)

    def handle(self, *args: Any, slug: str, files: list[Path], event: str, **options: Any) -> None:
        project = find_project(slug)
        choices = Choices(
            event_name=event,
            posts_only=options["posts_only"],
            **reading_options(options),
        )
        labelled = choices.label_column and not choices.posts_only and not options["preview"]
        if labelled and adopt_column(OPERATOR, project, files, Options(**reading_options(options))):
            self.stdout.write(f"{project.slug} now has the file's labels: {', '.join(project.codes)}.")
        progress = partial(show_progress, self.stdout, "Importing")
        refusals = []
        for path in files:
            try:
                if options["preview"]:
                    self._preview(project, path, preview_file(OPERATOR, project, path, choices))
                else:
                    self._report(path, import_file(OPERATOR, project, path, choices, progress, options["media"]))
            except Refused as refusal:
                refusals.append(f"{path}: {refusal}")
        for line in [] if options["preview"] else prepare_and_report(project):
            self.stdout.write(line)
        for fed in project.fed_projects.all():
            catch_up(fed)
        for sifted in [project, *(sieve.project for sieve in project.sieves.all())]:
            sifting.catch_up(sifted)
        if refusals:
            raise Refused("\n".join(refusals))

    def _preview(self, project: Project, path: Path, seen: Preview) -> None:
        if seen.refusal:
            raise seen.refusal
        counts = f"{len(seen.posts):,} post{pluralize(seen.posts)}, {seen.rejected:,} rejected"
        self.stdout.write(f"{path} ({seen.reading.title}): {'' if seen.whole else 'its first rows hold '}{counts}.")
        columns = seen.reading.layout.columns if seen.reading.layout else {}
        for part, title in (PARTS | {"label": "Label"}).items():
            if part in columns:
                self.stdout.write(f"  {title}: {printable(columns[part])}")
        for post in seen.posts[:_POSTS_PREVIEWED]:
            facts: list[object] = [] if project.kind.by_author else [post.external_id, post.lat, post.lon]
            facts += [post.posted_at, previewed_text(project, post)[:100]]
            self.stdout.write("  " + printable(" | ".join("-" if fact is None else str(fact) for fact in facts)))
        for problem in seen.problems[:_PROBLEMS_SHOWN]:
            self._problem(problem, seen.reading.unit)

    def _report(self, path: Path, report: Import) -> None:
        parts = [f"{report.added:,} post{pluralize(report.added)} added to {report.event}"]
        if report.known:
            parts.append(f"{report.known:,} already there")
        counts = {report.project.kind.noun: report.parts, "variant": report.variants, "decision": report.decisions}
        counts |= {"annotation": report.annotations, "rejected row": report.rejected, "note": report.notes}
        parts += [f"{count:,} {what}{pluralize(count)}" for what, count in counts.items() if count]
        self.stdout.write(f"{path} ({report.format}): {', '.join(parts)}. {counts_of_import(report)}".rstrip())
        for problem in report.problems.defer("row").order_by("-rejected", "file", "line", "pk")[:_PROBLEMS_SHOWN]:
            self._problem(problem, report.unit)
        if (more := report.rejected + report.notes - _PROBLEMS_SHOWN) > 0:
            self.stdout.write(f"  and {more:,} more; see the report on the project's Import page.")
        if report.rejected:
            self.stdout.write(
                f"  To save the rejected rows: imports {report.project.slug} --rejected {report.pk} --output FILE"
            )

    def _problem(self, problem: Problem | ImportProblem, unit: str) -> None:
        where = [problem.file, f"{unit} {problem.line}" * bool(problem.line), "rejected" * problem.rejected]
        self.stdout.write(f"  {', '.join(filter(None, where)) or 'note'}: {problem.cause}")
