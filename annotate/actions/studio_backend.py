"""Lends a project's model to a Label Studio. A web process loads no model, so it waits for a worker."""

import time
from collections.abc import Sequence
from datetime import timedelta
from hmac import compare_digest

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.logbook import log
from annotate.actions.secrets import digest, new_secret
from annotate.errors import Refused, Unavailable
from annotate.formats.fields import Fields, check_storable
from annotate.formats.studio_dialect import Dialect
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.jobs.worker import is_staffed
from annotate.models import BackendRequest, Deed, Job, Project, Queue, Role, StudioLink
from annotate.queries.access import Actor, authorise
from annotate.retelling import retold

WAIT = timedelta(seconds=60)  # Label Studio gives up after 100.
MAX_TASKS = 1000
MAX_WAITING = 4  # Each takes one of a web process's threads.
_POLL_SECONDS = 0.03


@transaction.atomic
def open_backend(actor: Actor, project: Project) -> str:
    """A token that replaces the last. Label Studio stores it in the clear, so it opens nothing but the model."""
    authorise(actor, project, Role.LEAD)
    Dialect(project.kind, project.labels)  # It refuses a kind that Label Studio cannot show.
    token, stored = new_secret()
    StudioLink.objects.update_or_create(project=project, defaults={"backend_digest": stored})
    log(actor, Deed.ACCESS, project, gettext_noop("A token for Label Studio to use the model"))
    return token


@transaction.atomic
def close_backend(actor: Actor, project: Project) -> None:
    authorise(actor, project, Role.LEAD)
    if StudioLink.objects.filter(project=project).exclude(backend_digest="").update(backend_digest=""):
        log(actor, Deed.ACCESS, project, gettext_noop("Revoked Label Studio's token for the model"))


def opened_by(slug: str, token: str) -> Project | None:
    link = StudioLink.objects.select_related("project").filter(project__slug=slug).first()
    return link.project if link and compare_digest(link.backend_digest, digest(token)) else None


def predict(project: Project, text_field: str, tasks: Sequence[Fields]) -> BackendRequest:
    """Takes each task's data, and returns the request answered. Nothing of it stays stored."""
    if len(tasks) > MAX_TASKS:
        raise Refused(
            _("Ask for at most {most:,} tasks at a time. For more, push the posts with suggestions.").format(
                most=MAX_TASKS
            )
        )
    check_storable(tasks)
    if not is_staffed(Queue.FAST):
        raise Unavailable(_("No worker is running, so the model cannot be asked now."))
    with transaction.atomic():
        BackendRequest.objects.filter(expires_at__lt=timezone.now() - WAIT).delete()  # Their web process died.
        if BackendRequest.objects.filter(expires_at__gt=timezone.now()).count() >= MAX_WAITING:
            raise Unavailable(_("The model is busy with other requests. Try again in a moment."))
        asked = BackendRequest.objects.create(
            project=project, text_field=text_field, tasks=tasks, expires_at=timezone.now() + WAIT
        )
        # The heavy queue can be busy for an hour.
        job = enqueue(project, "studio_backend", Queue.FAST)
    row = BackendRequest.objects.filter(pk=asked.pk)
    try:
        while not row.filter(answered=True).exists():
            job.refresh_from_db(fields=["state", "error"])
            if job.state == Job.State.FAILED:
                raise Unavailable(_("The model failed. {cause}").format(cause=retold(job.error)))
            if timezone.now() > asked.expires_at:
                raise Unavailable(
                    _("The model took over {seconds} seconds. Try again, or ask for fewer tasks.").format(
                        seconds=WAIT.seconds
                    )
                )
            time.sleep(_POLL_SECONDS)
        return row.defer("tasks").get()
    finally:
        row.delete()


def publish_answers(attempt: Attempt, asked: BackendRequest) -> None:
    """Unless the request has given up."""
    with attempt.publishing():
        BackendRequest.objects.filter(pk=asked.pk).update(
            answers=asked.answers, version=asked.version, answered=len(asked.answers) == len(asked.tasks)
        )
