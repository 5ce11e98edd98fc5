"""What a lead needs in order to judge a relevance model, and to choose a threshold for its scores."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.models import Decision, Project
from annotate.queries.models import serving_version
from annotate.queries.surveys import survey
from learning.agreement_intervals import Estimate, proportion
from learning.relevance.grades import RELEVANT, VALUES, score_of
from learning.relevance.measures import Measures, measure

THRESHOLDS = np.arange(101) / 100


class Audit(NamedTuple):
    """Posts that were drawn at random and graded blind, each with the score that it had before anyone saw it."""

    scores: list[float]
    grades: list[float]

    @property
    def measures(self) -> Measures:
        return measure(self.scores, self.grades)

    @property
    def relevant(self) -> list[float]:
        """The scores of those with the top grade."""
        return [score for score, grade in zip(self.scores, self.grades, strict=True) if grade == VALUES[RELEVANT]]

    @property
    def recalls(self) -> list[Estimate]:
        return recalls_of(self.relevant)


class Passing(NamedTuple):
    """How many posts reach each of `THRESHOLDS`."""

    decided: list[int]
    suggested: list[int]
    unscored: int
    estimated: bool  # From a random sample, since the project is large.


def require_scores(project: Project) -> None:
    if not any(tab.route == "scores" for tab in project.kind.tabs):
        raise Refused(_("This kind of project gives no scores."))


def audit_of(project: Project) -> Audit:
    judged = Decision.objects.filter(item__project=project, item__audit=True, item__suggestion__isnull=False)
    pairs = [
        (score_of(guess), score_of(answer))
        for guess, answer in judged.values_list("item__suggestion", "answer")
        if guess
    ]
    return Audit([score for score, __ in pairs], [grade for __, grade in pairs])


def passing_of(project: Project) -> Passing:
    """A decision stands in for the score, as it does in a sieve."""
    rows, estimated = survey(project, "decision__answer__grade", "suggestion__score")
    decided = [(VALUES[grade], weight) for weight, grade, __ in rows if grade]
    suggested = [(score, weight) for weight, grade, score in rows if not grade and score is not None]
    unscored = sum(weight for weight, grade, score in rows if not grade and score is None)
    return Passing(_reaching(decided), _reaching(suggested), round(unscored), estimated)


def report_of(project: Project) -> dict[str, Any]:
    """What the serving model noted when it was fitted. Empty with no model, or one that a worker has just replaced."""
    version = serving_version(project)
    if version is None or not version.file:
        return {}
    try:
        with version.file.open("rb") as file, np.load(file, allow_pickle=False) as head:
            return json.loads(str(head["report"]))
    except (BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError):
        return {}


def recalls_of(relevant: list[float]) -> list[Estimate]:
    """At each of `THRESHOLDS`, given the scores of posts that have the top grade. Empty with none."""
    counts = _reaching([(score, 1) for score in relevant]) if relevant else []
    return [proportion(found, len(relevant)) for found in counts]


def _reaching(weighed: Sequence[tuple[float, float]]) -> list[int]:
    """Given scores, each with the number of posts that it stands for."""
    scores, weights = np.array(weighed, float).reshape(-1, 2).T
    return [round(count) for count in ((scores >= THRESHOLDS[:, None]) @ weights).tolist()]
