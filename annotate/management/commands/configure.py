import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand
from django.db import transaction
from django.db.models import BooleanField, Field

from annotate.actions.labels import set_labels
from annotate.actions.projects import SETTINGS, configure
from annotate.actions.trust import draw_gold
from annotate.errors import Refused
from annotate.kinds.base import Label
from annotate.models import Project
from annotate.queries.access import OPERATOR, find_project


class Command(BaseCommand):
    help = "Changes a project's guideline, labels and settings, then prints them as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--guideline", type=Path, metavar="FILE", help="Markdown, in UTF-8")
        parser.add_argument(
            "--label", action="append", default=[], metavar="CODE=NAME[=KEY]", help="adds a label, or changes it"
        )
        parser.add_argument("--describe", action="append", default=[], metavar="CODE=TEXT", help="what a label covers")
        parser.add_argument("--remove-label", action="append", default=[], metavar="CODE")
        parser.add_argument("--team", help="a preset of team rules, such as single or lean")
        parser.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"{', '.join(SETTINGS)}, or an option of the kind",
        )
        parser.add_argument("--draw-gold", type=int, default=0, metavar="N", help="makes N more gold questions")

    @transaction.atomic
    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = find_project(slug)
        settings = dict(project.kind.team_preset(options["team"]).settings) if options["team"] else {}
        settings |= (_setting(project, assignment) for assignment in options["set"])
        if options["guideline"]:
            settings["guideline"] = options["guideline"].read_text(encoding="utf-8-sig")
        configure(OPERATOR, project, **settings)
        if options["label"] or options["remove_label"] or options["describe"]:
            edited = _edited(project.labels, options["label"], options["remove_label"], options["describe"])
            set_labels(OPERATOR, project, edited)
        if options["draw_gold"] > 0:
            draw_gold(OPERATOR, project, options["draw_gold"])
        shown = {name: getattr(project, name) for name in (*SETTINGS, "labels", "guideline")} | project.settings
        shown["gold_questions"] = project.items.filter(gold=True).count()
        self.stdout.write(json.dumps(shown, ensure_ascii=False, indent=2))


def _setting(project: Project, assignment: str) -> tuple[str, Any]:
    name, equals, value = assignment.partition("=")
    names = (*SETTINGS, *project.kind.options)
    if name not in names or not equals:
        raise Refused(f"Write a setting as NAME=VALUE, where NAME is one of: {', '.join(names)}.")
    if name in project.kind.options:
        return name, value
    field = Project._meta.get_field(name)
    assert isinstance(field, Field)
    try:
        # A check box would take any word for yes.
        if isinstance(field, BooleanField):
            return name, field.to_python(value.capitalize())
        return name, cast(forms.Field, field.formfield()).clean(value)
    except ValidationError as error:
        raise Refused(f"{name}: {error.messages[0]}") from None


def _edited(labels: list[Label], changes: list[str], removals: list[str], descriptions: list[str]) -> list[Label]:
    by_code = {label["code"].upper(): label for label in labels}
    for code in removals:
        if not by_code.pop(code.upper(), None):
            raise Refused(f"This project has no label {code}.")
    for change in changes:
        code, _, rest = change.partition("=")
        name, equals, key = rest.partition("=")
        old = by_code.get(code.upper(), Label(code=code, name="", key=""))
        by_code[code.upper()] = old | {"name": name, "key": key if equals else old["key"]}
    for description in descriptions:
        code, _, text = description.partition("=")
        if code.upper() not in by_code:
            raise Refused(f"This project has no label {code}.")
        by_code[code.upper()] = by_code[code.upper()] | {"description": text}
    return list(by_code.values())
