"""What people do with an event's map."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.utils import timezone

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
        trouble = job.error or ("" if is_staffed(Queue.HEAVY) else "No worker is running.")
    return MapState(lens.revision, lens.swept is not None, behind, trouble)


def take_away(actor: Actor, event_id: int, view: View, what: str) -> Selection:
    """What a download holds: the view, brought up to date first. It is logged."""
    scope = scope_of(actor, event_id)
    lens = _wake(scope)
    follow(lens.pk, _DOWNLOAD_WAITS)
    if not Lens.objects.filter(pk=lens.pk, swept=None).exists():
        watch(actor, event_id)
        raise Unavailable("The map is still being drawn. Try again in a minute.")
    selection = Selection(scope, view)
    for project in scope.projects:
        log(
            actor,
            Deed.EXPORT,
            project,
            f"The map of {scope.event} as {what}{', with exact points' * bool(scope.exact)}",
        )
    return selection


def show_exact_points(actor: Actor, event_id: int, exact: bool) -> None:
    """For the posts of those projects on the event that the actor leads."""
    scope = scope_of(actor, event_id)
    led = [each for each in scope.projects if actor is OPERATOR or each in projects_led(actor)]
    if not led:
        raise Forbidden("Only a lead can choose how exactly authors’ own points are shown.")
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
            how = "exact" if exact else "coarsened"
            log(actor, Deed.DISCLOSURE, project, f"Authors’ own points are {how} on the map of {scope.event}")
            announce(project, Change.Topic.SETTINGS)


def send_to_review(actor: Actor, event_id: int, item_id: int, reason: str = "") -> None:
    """Flags the item. Its decision stands until a reviewer changes it."""
    scope = scope_of(actor, event_id)
    item = Item.objects.filter(pk=item_id, project__in=scope.projects, post__event=scope.event).first()
    if item is None:
        raise NotFound("That post is no longer on this map.")
    if len(reason) > MAX_COMMENT or "\0" in reason:
        raise Refused(f"A reason is text of at most {MAX_COMMENT:,} characters.")
    member = authorise(actor, item.project, Role.RESPONDER)
    with writing(item.project) as project:
        if Item.objects.filter(pk=item.pk).update(flagged=True):
            text = f"This looks wrong on the map. {reason}".strip()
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
