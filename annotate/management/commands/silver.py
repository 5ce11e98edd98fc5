import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand

from annotate.actions.silver import ask_for_silver, check_request, collect_audit, withdraw_silver
from annotate.errors import Refused
from annotate.jobs.awaiting import see_through
from annotate.models import Project
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.advice import outcome_of
from annotate.queries.silver import JOB, latest_request, silver_count, standing_certificate
from annotate.tasks.train import train

_REPORTED = ("state", "precision", "threshold", "audited", "supporting", "wrong", "more", "pool", "uncovered", "risk")


class Command(BaseCommand):
    help = "Labels the pool as silver where the audit supports a precision. With no option, says how things stand."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        deed = parser.add_mutually_exclusive_group()
        deed.add_argument("--precision", type=share, help="the share that must be right, such as 0.95 or 95%%")
        deed.add_argument("--collect", type=int, metavar="N", help="hand out N audit items next; 0 stops")
        deed.add_argument("--withdraw", action="store_true", help="put the silver items back in the queue")
        parser.add_argument("--spans", action="store_true", help="with --precision: judge spans, and not their types")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, slug: str, precision: float | None, collect: int | None, **options: Any) -> None:
        project = find_project(slug)
        if precision is not None:
            check_request(project, precision, loose=options["spans"])
            train(project)
            ask_for_silver(OPERATOR, project, precision, loose=options["spans"])
            see_through(project.jobs.get(name=JOB))
        elif options["spans"]:
            raise Refused("--spans goes with --precision.")
        elif collect is not None:
            collect_audit(OPERATOR, project, collect)
        elif options["withdraw"]:
            withdraw_silver(OPERATOR, project)
        self.stdout.write(json.dumps(_report(project)) if options["json"] else "\n".join(_lines(project)))


def share(text: str) -> float:
    number = float(text.removesuffix("%"))
    return number / 100 if number > 1 or text.endswith("%") else number


def _report(project: Project) -> dict[str, Any]:
    latest, standing = latest_request(project), standing_certificate(project)
    return {
        "silver": silver_count(project),
        "promise": standing and standing.promise,
        "audit_wanted": project.audit_wanted,
        "request": latest and {name: getattr(latest, name) for name in _REPORTED},
    }


def _lines(project: Project) -> Iterator[str]:
    latest, standing = latest_request(project), standing_certificate(project)
    if latest and latest != standing:
        yield from outcome_of(latest)
    yield f"Silver: {silver_count(project):,} of {project.item_count:,} {project.kind.noun}s."
    if standing:
        yield from outcome_of(standing)
    if project.audit_wanted:
        yield f"Audit {project.kind.noun}s still to hand out, ahead of all others: {project.audit_wanted:,}."
    elif latest and latest.more:
        yield f"To collect them: crisismark silver {project.slug} --collect {latest.more}"
