"""Asks for a search for wrong labels, or for an evaluation. Neither changes a decision or the serving model."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotate.actions.locking import announce, writing
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import Change, Evaluation, Job, Project, Queue, Role
from annotate.queries import evaluations, suspects
from annotate.queries.access import Actor, authorise
from annotate.queries.audit import answered_audit
from annotate.queries.tuning import require_fine_tuning

FEWEST_DECISIONS = 20


def ask_for_search(actor: Actor, project: Project) -> Job:
    authorise(actor, project, Role.REVIEWER)
    if (count := suspects.checkable(project)[:FEWEST_DECISIONS].count()) < FEWEST_DECISIONS:
        raise Refused(
            _(
                "Decisions are checked against one another, which takes {least} outside the audit. "
                "This project has {count}."
            ).format(least=FEWEST_DECISIONS, count=count)
        )
    with writing(project):
        return enqueue(project, suspects.JOB, Queue.HEAVY)


def ask_for_evaluation(
    actor: Actor, project: Project, train: Sequence[str] = (), test: Sequence[str] = (), *, deep: bool = False
) -> Evaluation:
    """Of a new model on the `test` events, or else of the serving one on the audit. It replaces one under way."""
    authorise(actor, project, Role.LEAD)
    if train or test or deep:
        _check_events(project, train, test, deep=deep)
    elif not answered_audit(project).exists():
        raise Refused(_("No audit item has been answered yet. Answer some, or choose events to train and test on."))
    with writing(project):
        cancel_evaluation(actor, project)
        enqueue(project, evaluations.JOB, Queue.HEAVY)
        return project.evaluations.create(train=sorted(set(train)), test=sorted(set(test)), deep=deep)


def cancel_evaluation(actor: Actor, project: Project) -> None:
    authorise(actor, project, Role.LEAD)
    with writing(project):
        project.evaluations.filter(sheet__isnull=True).delete()
        project.jobs.filter(name=evaluations.JOB, state=Job.State.FAILED).delete()
        announce(project, Change.Topic.JOB)


def _check_events(project: Project, train: Sequence[str], test: Sequence[str], *, deep: bool) -> None:
    decided = suspects.checkable(project)
    if unknown := [name for name in (*train, *test) if not decided.filter(post__event__name=name).exists()]:
        known_events = ", ".join(evaluations.decided_events(project)) or _("none")
        raise Refused(
            _("No decision is of an event “{name}”. These have some: {events}.").format(
                name=unknown[0], events=known_events
            )
        )
    if not test:
        raise Refused(_("Choose at least one event to test on."))
    if both := sorted({*train} & {*test}):
        raise Refused(_("A model cannot be tested on what it was trained on: {both}.").format(both=", ".join(both)))
    if deep:
        require_fine_tuning(project)
        if not train:
            raise Refused(_("Choose at least one event to fine-tune on."))
