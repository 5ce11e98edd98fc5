"""Answers a Label Studio's request for predictions, a second at a time, since annotators wait on the same queue."""

import time
from contextlib import suppress
from typing import Any

from django.utils import timezone

from annotate.actions.studio_backend import publish_answers
from annotate.errors import Refused
from annotate.formats.studio_tasks import PostMaker
from annotate.jobs.running import Attempt
from annotate.models import BackendRequest, Project
from annotate.queries.asking import Origin, asker
from annotate.queries.models import serving_version
from annotate.tasks.learners import encoder_of
from annotate.tasks.predict import event_of_file, serving_learner, time_zone_of
from learning.protocol import Learner

_SLICE = 1.0  # Seconds.

_kept: list[tuple[object, Learner[Any, Any]]] = []  # The last learner, with what it was made from.


def run(attempt: Attempt) -> None:
    project = attempt.project
    waiting = BackendRequest.objects.filter(project=project, answered=False, expires_at__gt=timezone.now())
    asked = waiting.order_by("pk").first()
    if asked is None:
        return
    version = serving_version(project)
    asked.version = version.number if version else 0
    learner, until = _learner(project, asked.version), time.monotonic() + _SLICE
    origin = Origin(project=project, event=event_of_file(project, ""))
    maker, posts = PostMaker(asked.tasks, asked.text_field, time_zone_of(project, origin.event)), {}
    for place in range(len(asked.answers), len(asked.tasks)):
        with suppress(Refused):  # A task with no text must not cost the others their predictions.
            posts[place] = maker.post(asked.tasks[place])
    questions = asker(project.kind).of_records(posts.values(), origin)
    for place in range(len(asked.answers), len(asked.tasks)):
        made = learner.predict(learner.encode(next(questions).questions[0])) if place in posts else None
        asked.answers.append(made and [made.answer, float(made.confidence)])
        if time.monotonic() > until:
            break
    publish_answers(attempt, asked)
    if waiting.exists():
        attempt.run_again()


def _learner(project: Project, version: int) -> Learner[Any, Any]:
    setup = (
        project.pk,
        project.created_at,
        project.removals,
        version,
        encoder_of(project),
        project.labels,
        project.settings,
    )
    if not _kept or _kept[0][0] != setup:
        _kept[:] = [(setup, serving_learner(project))]  # The old one holds the encoder open until the new one has it.
    return _kept[0][1]
