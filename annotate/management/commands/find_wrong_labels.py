import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.scrutiny import ask_for_search
from annotate.errors import Refused
from annotate.jobs.awaiting import see_through
from annotate.management.progress import progress_on
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.shown import Shown
from annotate.queries.suspects import checkable, doubted, reasons_of


class Command(BaseCommand):
    help = "Ranks the decisions that may be wrong, and puts them in the review queue. It changes none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--top", type=int, help="how many to print; by default 10, or with --json all")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, top: int | None, **options: Any) -> None:
        project = find_project(slug)
        if top is not None and not 0 <= top < 2**31:
            raise Refused("--top is a number of decisions, from 0.")
        see_through(ask_for_search(OPERATOR, project), progress_on(self.stderr))
        found, checked = doubted(project), checkable(project).count()
        rows: list[dict[str, Any]] = [
            {
                "item": item.pk,
                "post": Shown(item, project).post_id,
                "strength": item.suspect.strength,
                "reasons": reasons_of(project, item),
            }
            for item in found[: 10 if top is None and not options["json"] else top]
        ]
        if options["json"]:
            self.stdout.write(json.dumps({"checked": checked, "doubted": found.count(), "decisions": rows}))
            return
        self.stdout.write(f"Of {checked:,} decisions, {found.count():,} may be wrong. They are under Review.")
        for row in rows:
            title = f"Post {row['post']}" if row["post"] else f"Item {row['item']}"
            self.stdout.write(f"{title}: {' '.join(' '.join(row['reasons']).split())}")
