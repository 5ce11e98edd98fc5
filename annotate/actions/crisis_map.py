"""What people do with an event's map."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.adjudication import MAX_COMMENT
from annotate.actions.lenses import follow
from annotate.actions.locking import announce, writing
from annotate.actions.logbook import log
from annotate.errors import Forbidden, NotFound, Refused, Unavailable
from annotate.jobs.scheduling import enqueue
from annotate.jobs.worker import is_staffed
from annotate.models import Change, Deed, ExactPoints, Item, Job, Lens, Note, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise, projects_led
from annotate.queries.crisis_map.following import AWAKE, JOB, is_behind
from annotate.queries.crisis_map.scope import Scope, scope_of
from annotate.queries.crisis_map.selection import Selection, View
from annotate.retelling import retold

_NOTED_EVERY = timedelta(minutes=1)
_KEPT = timedelta(days=30)
_DOWNLOAD_WAITS = 10  # Seconds.


class MapState(NamedTuple):
    revision: str  # It changes when the map does.
    drawing: bool  # Not every post has been read, so counts may be short.
    behind: bool  # Later changes are on their way.
    trouble: str


def watch(actor: Actor, event_id: int) -> MapState:
    """Has a job bring the actor's map up to date. Nothing is spent on a map that nobody looks at."""
    scope = scope_of(actor, event_id)
    lens, trouble = _wake(scope), ""
    if behind := is_behind(lens, scope):
        job = enqueue(scope.projects[0], JOB, Queue.HEAVY, str(lens.pk))
        trouble = retold(job.error) or ("" if is_staffed(Queue.HEAVY) else _("No worker is running."))
    return MapState(lens.revision, lens.swept is not None, behind, trouble)


def take_away(actor: Actor, event_id: int, view: View, what: str) -> Selection:
    """What a download holds: the view, brought up to date first. It is logged."""
    scope = scope_of(actor, event_id)
    lens = _wake(scope)
    follow(lens.pk, _DOWNLOAD_WAITS)
    if not Lens.objects.filter(pk=lens.pk, swept=None).exists():
        watch(actor, event_id)
        raise Unavailable(_("The map is still being drawn. Try again in a minute."))
    selection = Selection(scope, view)
    detail = (
        gettext_noop("The map of {event} as {format}, with exact points")
        if scope.exact
        else gettext_noop("The map of {event} as {format}")
    )
    for project in scope.projects:
        log(actor, Deed.EXPORT, project, detail.format(event=scope.event, format=what))
    return selection


def show_exact_points(actor: Actor, event_id: int, exact: bool) -> None:
    """For the posts of those projects on the event that the actor leads."""
    scope = scope_of(actor, event_id)
    led = [each for each in scope.projects if actor is OPERATOR or each in projects_led(actor)]
    if not led:
        raise Forbidden(_("Only a lead can choose how exactly authors’ own points are shown."))
    for project in led:
        with writing(project):
            chosen = ExactPoints.objects.filter(project=project, event=scope.event)
            if chosen.exists() == exact:
                continue
            if exact:
                ExactPoints.objects.create(project=project, event=scope.event)
            else:
                chosen.delete()
            project.lenses.filter(event=scope.event).delete()
            detail = (
                gettext_noop("Authors’ own points are exact on the map of {event}")
                if exact
                else gettext_noop("Authors’ own points are coarsened on the map of {event}")
            )
            log(actor, Deed.DISCLOSURE, project, detail.format(event=scope.event))
            announce(project, Change.Topic.SETTINGS)


def send_to_review(actor: Actor, event_id: int, item_id: int, reason: str = "") -> None:
    """Flags the item. Its decision stands until a reviewer changes it."""
    scope = scope_of(actor, event_id)
    item = Item.objects.filter(pk=item_id, project__in=scope.projects, post__event=scope.event).first()
    if item is None:
        raise NotFound(_("That post is no longer on this map."))
    if len(reason) > MAX_COMMENT or "\0" in reason:
        raise Refused(_("A reason is text of at most {most:,} characters.").format(most=MAX_COMMENT))
    member = authorise(actor, item.project, Role.RESPONDER)
    with writing(item.project) as project:
        if Item.objects.filter(pk=item.pk).update(flagged=True):
            text = gettext_noop("This looks wrong on the map. {reason}").format(reason=reason).strip()
            Note.objects.create(item=item, made_by=member, step=Note.Step.COMMENTED, text=text)
            announce(project, Change.Topic.PROGRESS)


def _wake(scope: Scope) -> Lens:
    now = timezone.now()
    if lens := Lens.objects.filter(key=scope.key, watched_at__gt=now - _NOTED_EVERY).first():
        return lens
    with transaction.atomic():
        lens, new = Lens.objects.get_or_create(key=scope.key, event=scope.event)
        row = Lens.objects.filter(pk=lens.pk)
        if new:
            lens.projects.set(scope.projects)
            Lens.objects.filter(watched_at__lt=now - _KEPT).delete()
            live = [str(pk) for pk in Lens.objects.values_list("pk", flat=True)]
            Job.objects.filter(name=JOB).exclude(key__in=live).exclude(state=Job.State.RUNNING).delete()
        elif lens.watched_at <= now - AWAKE + _NOTED_EVERY:  # Changes may have gone unnoted.
            row.update(followed={}, swept=0, turn=F("turn") + 1)
        row.update(watched_at=now)
        return row.get()
