"""Measures the learning curve. A new head learns the labels in their order, and the audit scores it on the way."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.jobs.running import Attempt
from annotate.models import Curve, Project
from annotate.queries.asking.excerpt import subjects_after
from annotate.queries.audit import Audited, audit_of
from annotate.queries.examples import labels_since
from annotate.queries.models import clock_before_last
from annotate.queries.tuning import serving_model
from annotate.tasks.judging import Judge
from annotate.tasks.learners import pretrained_encoder
from annotate.tasks.predict import serving_learner
from annotate.tasks.untaught import untaught
from learning.curve import expected_gain, sizes
from learning.loop import Limits
from learning.protocol import Learner
from learning.simulation import converge

_ACTIVITY = gettext_noop("Measuring the learning curve")
_REPORT_EVERY = 100


def run(attempt: Attempt) -> None:
    project, kind = attempt.project, attempt.project.kind
    audit = {one.item: one for one in audit_of(project)}
    curve = Curve(project=project, clock=project.clock, audited=0, points=[])
    if audit:
        tuned = _tuned_on_own_labels(project)
        rows = _outcomes(attempt, _untaught(project, pretrained=tuned), audit)
        curve.audited, curve.points = len(rows[0]), [[size, sum(row)] for size, row in rows.items()]
        curve.gain = expected_gain(list(rows), list(rows.values()))
        if tuned:
            found = Judge(attempt, serving_learner(project, event=None)).predict(list(audit), _ACTIVITY)
            curve.tuned_right = sum(audit[pk].confirms(kind, one.answer) for pk, one in found.items())
    with attempt.publishing():
        curve.save()


def _outcomes(attempt: Attempt, learner: Learner[Any, Any], audit: Mapping[int, Audited]) -> dict[int, list[bool]]:
    """By the number of labels learned, whether each audit item is right."""
    project, judge = attempt.project, Judge(attempt, learner)
    tests = [
        pair for batch in judge.batches(list(audit), _("Reading the audit")) for pair in judge.features(batch).items()
    ]
    labelled = labels_since(project, clock_before_last(project, Limits().examples))
    labels = [(pk, question, answer) for pk, question, answer in labelled if answer is not None]
    rows, learned = {}, 0
    for size in sizes(len(labels)):
        for pk, question, answer in labels[learned:size]:
            if learned % _REPORT_EVERY == 0:
                attempt.report(_ACTIVITY, learned, len(labels))
            learner.teach(pk, learner.encode(question), answer)
            learned += 1
        converge(learner)
        rows[size] = [audit[pk].confirms(project.kind, learner.predict(features).answer) for pk, features in tests]
    return rows


def _tuned_on_own_labels(project: Project) -> bool:
    """Such an encoder knows the later labels already, and would make the early points look too good."""
    model = serving_model(project)
    return model is not None and any(part["project"] == project.pk and part["events"] for part in model.data)


def _untaught(project: Project, *, pretrained: bool) -> Learner[Any, Any]:
    excerpts = (excerpt for __, excerpt in subjects_after(project, 0, None))
    return untaught(project, pretrained_encoder(project) if pretrained else "", excerpts)
