from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions.gazetteer import Loading, load_places, remove_source
from annotate.errors import Refused
from annotate.management.progress import show_progress
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = (
        "Adds places to a project from a GeoNames dump, an .osm.pbf extract, CSV or GeoJSON. "
        "With no file, lists the project's sources of places."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("files", nargs="*", type=Path, metavar="file")
        parser.add_argument("--encoding", default="", help="of files that are not in Unicode, such as cp1256 or gbk")
        parser.add_argument("--remove", metavar="SOURCE", help="first remove this source and its places")

    def handle(self, *args: Any, slug: str, files: list[Path], encoding: str, remove: str, **options: Any) -> None:
        project = find_project(slug)
        if remove:
            count = remove_source(OPERATOR, project, remove)
            self.stdout.write(f"{remove}: {count:,} place{pluralize(count)} removed.")
        elif not files:
            lines = [f"{one.name} ({one.format}): {one.place_count:,}" for one in project.place_sources.all()]
            self.stdout.write("\n".join(lines) or "This project has only the built-in places.")
        refusals = []
        for path in files:
            try:
                self._report(path, load_places(OPERATOR, project, path, encoding=encoding, progress=self._progress))
            except Refused as refusal:
                refusals.append(f"{path}: {refusal}")
        if refusals:
            raise Refused("\n".join(refusals))

    def _progress(self, rows: int, share: float | None) -> None:
        show_progress(self.stdout, "Reading", rows, rows / share if share else 0)

    def _report(self, path: Path, report: Loading) -> None:
        parts = [f"{report.added:,} place{pluralize(report.added)} added"]
        if report.known:
            parts.append(f"{report.known:,} already there")
        if report.rejected:
            parts.append(f"{report.rejected:,} rejected")
        self.stdout.write(f"{path} ({report.format}): {', '.join(parts)}.")
        for fault in report.faults:
            self.stdout.write(f"  {report.unit} {fault.line}: {fault.cause}")
        if more := report.rejected - len(report.faults):
            self.stdout.write(f"  and {more:,} more.")
