"""The points that `static/js/dashboard/charts.js` draws, as JSON."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from annotate.models import Project
from annotate.models.tallies import Facet
from annotate.queries.agreement import Slice
from annotate.web.templatetags.figures import behind


def answers_by_day(project: Project, days: Mapping[date, int]) -> str:
    points = [{"value": count, "link": behind(project, Facet.PACE.scope(day))} for day, count in days.items()]
    return json.dumps({"labels": [_short(day) for day in days], "series": [{"name": _("Answers"), "points": points}]})


def agreement_by_day(project: Project, days: Sequence[Slice]) -> str:
    series = [
        {
            "name": str(project.kind.scoreboard.measures[measure].title),
            "points": [
                {**asdict(day.figures[measure]), "link": behind(project, day.tally.scope, measure)} for day in days
            ],
        }
        for measure in project.kind.scoreboard.charted
    ]
    return json.dumps({"labels": [_short(date.fromisoformat(day.tally.keys[0])) for day in days], "series": series})


def _short(day: date) -> str:
    return format_date(day, "j M")
