import json
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management import BaseCommand

from annotate.models.tallies import Facet
from annotate.queries.access import find_project
from annotate.queries.agreement import Slice, Slices
from annotate.queries.dashboard import Summary, summarise
from learning.agreement_intervals import Estimate

_LISTS = {"by_event": Facet.EVENT, "by_annotator": Facet.PERSON, "by_pair": Facet.PAIR, "by_day": Facet.DAY}


class Command(BaseCommand):
    help = "Reports how far a project's annotators agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--json", action="store_true", help="also by event, annotator, pair and day")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        slices = Slices(find_project(slug))
        summary = summarise(slices)
        if options["json"]:
            self.stdout.write(json.dumps(_report(slices, summary), allow_nan=False))
        else:
            self.stdout.write("\n".join(_lines(summary, str(slices.project.kind.noun))))


def _report(slices: Slices, summary: Summary) -> dict[str, Any]:
    return {
        "annotations": summary.annotations,
        "annotators": summary.annotators,
        "shared_items": summary.overall.tally.items,
        **{name: _rounded(figure.value) for name, figure in summary.overall.figures.items()},
        "grade": summary.assessment.grade,
        **{name: _slice(getattr(summary, name)) for name in ("overall", "blind", "suggested", "audit")},
        **{name: [_slice(each) for each in slices.read(slices.ranked(facet))] for name, facet in _LISTS.items()},
        "gold_questions": [
            {
                "name": str(record.member),
                "flagged": record.flagged,
                "trust": _figure(record.trust),
                "wrong_suggestions_accepted": _figure(record.accepted),
            }
            for record in summary.records
        ],
    }


def _slice(part: Slice) -> dict[str, Any]:
    figures = {name: _figure(figure) for name, figure in part.figures.items()}
    return {"name": part.title, "items": part.tally.items, **figures}


def _figure(figure: Estimate) -> dict[str, float | None]:
    return {"value": _rounded(figure.value), "low": _rounded(figure.low), "high": _rounded(figure.high), "n": figure.n}


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _lines(summary: Summary, noun: str) -> Iterator[str]:
    yield f"{summary.assessment.headline}."
    yield from summary.assessment.findings
    yield from summary.assessment.advice
    yield f"\nAnnotations: {summary.annotations:,}. Annotators: {summary.annotators:,}."
    by_sight = summary.by_sight if summary.suggested.tally.items else []
    for part in (summary.overall, *by_sight, summary.audit):
        if part.tally.items:
            yield f"\n{part.title} (value, 95% interval, {noun}s)"
            for name, figure in part.figures.items():
                shown = "undefined"
                if figure.value is not None:
                    shown = f"{figure.value:7.4f}  {figure.low:5.2f} to {figure.high:.2f}"
                yield f"  {part.scoreboard.measures[name].title:<25}{shown:<24}n = {figure.n:,}"
