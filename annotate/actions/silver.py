"""Asks for silver, for the audit answers and the learning curve behind it, and withdraws it."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotate.actions.bulk import insert_rows
from annotate.actions.locking import announce, wake_model, writing
from annotate.actions.stirring import stir
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import AuditDraw, Certificate, Change, Item, Job, ModelVersion, Project, Queue, Role, Silver
from annotate.queries.access import Actor, authorise
from annotate.queries.advice import JOB as CURVE_JOB
from annotate.queries.advice import curve_of
from annotate.queries.silver import JOB
from learning.curve import FEWEST_AUDITED, FEWEST_LABELS
from learning.protocol import Prediction

LEAST_PRECISION, MOST_PRECISION = 0.5, 0.999
_MEASURED_UNASKED = 3000  # Decisions.
_STALE = 1.5


def ask_for_curve(actor: Actor, project: Project) -> Job:
    authorise(actor, project, Role.LEAD)
    with writing(project):
        return enqueue(project, CURVE_JOB, Queue.HEAVY)


def measure_if_due(project: Project) -> None:
    """Keeps the advice fresh unasked, while that is cheap: the job reads every label again."""
    if project.answer_count < FEWEST_AUDITED + FEWEST_LABELS or project.decided_count > _MEASURED_UNASKED:
        return
    curve, enough = curve_of(project), FEWEST_AUDITED
    audited = AuditDraw.objects.filter(item__project=project, item__state=Item.State.DECIDED)
    if curve and project.clock < _STALE * curve.clock:
        # The advice may have asked for audit answers, which hardly move the clock of a large project.
        if project.audit_wanted:
            return
        audited, enough = audited.filter(clock__gte=curve.clock), max(enough, round((_STALE - 1) * curve.audited))
    unfinished = project.jobs.filter(name=CURVE_JOB).exclude(state=Job.State.DONE)
    if audited.count() >= enough and not unfinished.exists():
        enqueue(project, CURVE_JOB, Queue.HEAVY)


def ask_for_silver(actor: Actor, project: Project, precision: float, *, loose: bool = False) -> Certificate:
    """Silver that stands is replaced only if the audit supports the new request."""
    authorise(actor, project, Role.LEAD)
    check_request(project, precision, loose=loose)
    with writing(project):
        project.certificates.filter(state=Certificate.State.WAITING).delete()
        enqueue(project, JOB, Queue.HEAVY)
        return project.certificates.create(precision=precision, loose=loose)


def check_request(project: Project, precision: float, *, loose: bool) -> None:
    if not LEAST_PRECISION <= precision <= MOST_PRECISION:
        raise Refused(
            _("Name a precision from {least:.0%} to {most:.1%}.").format(least=LEAST_PRECISION, most=MOST_PRECISION)
        )
    if loose and not project.kind.loosely:
        raise Refused(
            _("Answers in a project of the kind {kind} have no types to leave aside.").format(kind=project.kind_name)
        )
    if not project.items.filter(state=Item.State.FRESH).exists():
        raise Refused(_("No {noun} is left to label.").format(noun=project.kind.noun))


def collect_audit(actor: Actor, project: Project, count: int) -> int:
    """Makes the next `count` new items that anyone is handed audit items. Returns how many the pool can give."""
    authorise(actor, project, Role.LEAD)
    if count < 0:
        raise Refused(_("The number of audit answers cannot be negative."))
    with writing(project) as locked:
        locked.audit_wanted = project.items.filter(state=Item.State.FRESH, repeat=False)[
            : min(count, locked.item_count)
        ].count()
        return locked.audit_wanted


def withdraw_silver(actor: Actor, project: Project) -> int:
    """Stops any request too. Returns how many items go back to the queue."""
    authorise(actor, project, Role.LEAD)
    with writing(project):
        project.certificates.filter(state=Certificate.State.WAITING).delete()
        return clear_silver(project)


def clear_silver(project: Project) -> int:
    """The caller holds `writing(project)`."""
    if not project.certificates.filter(state__in=Certificate.IN_FORCE).update(state=Certificate.State.WITHDRAWN):
        return 0
    returned = project.items.filter(silvered=True, state=Item.State.FRESH).update(silvered=False)
    project.items.filter(silvered=True).update(silvered=False)
    Silver.objects.filter(item__project=project).delete()
    announce(project, Change.Topic.PROGRESS)
    wake_model(project)
    return returned


def store_silver(project: Project, version: ModelVersion | None, predictions: Mapping[int, Prediction]) -> None:
    """For those of a batch of items that nobody has taken meanwhile. The caller holds `writing(project)`."""
    fresh = Item.objects.filter(pk__in=list(predictions), state=Item.State.FRESH)
    ids = list(fresh.values_list("pk", flat=True))
    answers, confidences = [predictions[pk].answer for pk in ids], [predictions[pk].confidence for pk in ids]
    insert_rows(Silver, {"item": ids, "answer": answers, "confidence": confidences}, version=version and version.pk)
    fresh.update(silvered=True, rank=None)
    stir(project, ids)
    announce(project, Change.Topic.PROGRESS)
