from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from annotate.actions import feeding
from annotate.actions.sifting import THRESHOLD, catch_up, set_sieve
from annotate.errors import Refused
from annotate.jobs.awaiting import see_through
from annotate.jobs.scheduling import enqueue
from annotate.models import Project, Queue
from annotate.queries.access import OPERATOR, find_project
from annotate.queries.sifting import sieve_of, yield_of
from annotate.tasks.authors import prepare_and_report


class Command(BaseCommand):
    help = "Lets a categories or relevance project choose a project's posts. With no option, brings them up to date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--by", metavar="SLUG", help="the project whose labels sift")
        parser.add_argument("--label", action="append", help="a label that passes, by code or name; can be repeated")
        parser.add_argument("--threshold", type=float, help=f"from 0 to 1; at first {THRESHOLD}")
        parser.add_argument("--on", choices=["scores", "decisions"], help="whether the model's scores count too")
        parser.add_argument("--stop", action="store_true", help="hold nothing back any more")

    def handle(self, *args: Any, slug: str, stop: bool, **options: Any) -> None:
        project = find_project(slug)
        if stop:
            set_sieve(OPERATOR, project, None)
            feeding.catch_up(project)
            for job in project.jobs.filter(name="take_event"):
                see_through(job)
        else:
            self._sift(project, **{name: options[name] for name in ("by", "label", "threshold", "on")})
        for line in prepare_and_report(project):
            self.stdout.write(line)
        project.refresh_from_db()
        self.stdout.write(
            f"{project.slug} has {project.item_count:,} {project.kind.noun}{pluralize(project.item_count)}."
        )

    def _sift(
        self, project: Project, by: str | None, label: list[str] | None, threshold: float | None, on: str
    ) -> None:
        old = sieve_of(project)
        source = find_project(by) if by else old and old.source
        if not source:
            raise Refused(f"Nothing sifts {project.slug} yet. Name a categories or relevance project with --by.")
        same = old if old and old.source == source else None
        set_sieve(
            OPERATOR,
            project,
            source,
            label or (same.codes if same else ()),
            threshold if threshold is not None else same.threshold if same else THRESHOLD,
            by_model=on == "scores" if on else not same or same.by_model,
            awaited=0 if on else None,
        )
        sieve = sieve_of(project)
        assert sieve
        if sieve.by_model and source.decided_count < source.item_count:
            self.stderr.write(f"Scoring the undecided posts of {source.slug}.")
            see_through(enqueue(source, "refresh", Queue.FAST))
        catch_up(project)
        counts = yield_of(sieve)
        self.stdout.write(
            f"Of {counts.total:,} posts in {source.slug}, {counts.decided:,} pass on a decision and "
            f"{counts.suggested:,} on the model's score; {counts.waiting:,} await a verdict."
            + " These are estimated from a random sample."
            * counts.estimated
        )
