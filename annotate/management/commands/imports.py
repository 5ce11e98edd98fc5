from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions.import_undoing import start_undoing, undo
from annotate.actions.importing import cancel, download_rejected
from annotate.errors import NotFound, Refused
from annotate.formats.writing import save
from annotate.models import Import, Project
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Lists a project's imports by number, or cancels one, undoes one, or saves the rows that it rejected."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--cancel", type=int, metavar="NUMBER", help="what it has added stays")
        action.add_argument("--undo", type=int, metavar="NUMBER", help="possible until someone labels its posts")
        action.add_argument("--rejected", type=int, metavar="NUMBER", help="as CSV, with reasons; needs --output")
        parser.add_argument("--output", type=Path)

    def handle(self, *args: Any, slug: str, output: Path | None, **options: Any) -> None:
        project = find_project(slug)
        if options["rejected"] is not None:
            if output is None:
                raise Refused("Name the file to write with --output.")
            save(download_rejected(OPERATOR, _numbered(project, options["rejected"])), output)
            return
        listed = project.imports.order_by("pk")
        if options["cancel"] is not None:
            cancel(OPERATOR, _numbered(project, options["cancel"]))
            listed = listed.filter(pk=options["cancel"])
        elif options["undo"] is not None:
            upload = _numbered(project, options["undo"])
            start_undoing(OPERATOR, upload, in_background=False)
            undo(upload)
            listed = listed.filter(pk=upload.pk)
        for each in listed:
            counts = f"{each.added:,} added, {each.rejected:,} rejected"
            if each.kept:
                counts += f"; {each.kept:,} labelled {project.kind.noun}{pluralize(each.kept)} stayed"
            self.stdout.write(f"{each.pk}  {each.created_at:%Y-%m-%d %H:%M}  {each.name}: {each.state}, {counts}")
        if not listed:
            self.stdout.write("Nothing has been imported.")


def _numbered(project: Project, number: int) -> Import:
    if upload := project.imports.filter(pk=number).first():
        return upload
    raise NotFound(f"{project.slug} has no import {number}. List them with: imports {project.slug}")
