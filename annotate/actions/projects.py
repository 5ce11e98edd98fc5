"""Makes events and projects, and changes a project's settings."""

import zoneinfo
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Model
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.feeding import set_feed
from annotate.actions.items import insert_items
from annotate.actions.locking import Turns, announce, wake_authors, wake_model, writing
from annotate.actions.logbook import log
from annotate.actions.model_choice import chosen_model
from annotate.actions.silver import clear_silver
from annotate.errors import Forbidden, Refused
from annotate.folding import fingerprint
from annotate.jobs.scheduling import enqueue
from annotate.kinds import get_kind
from annotate.models import Annotation, Change, Decision, Deed, Event, Item, Job, Member, Post, Project, Queue, Role
from annotate.queries.access import OPERATOR, Actor, authorise, may_create, usable_events

_BATCH = 1000
RULES = ("overlap", "overlap_share", "max_overlap", "min_agreement", "min_confidence", "lean", "merge_rule")
SETTINGS = (
    *("name", "language", "encoder", "audit_share", "show_handles", "judge_features"),
    *RULES,
    *("hold_minutes", "quiz_length", "gold_share", "min_trust"),
)


@transaction.atomic
def create_event(
    actor: Actor,
    name: str,
    *,
    type: str = Event.Type.OTHER,
    onset: datetime | None = None,
    time_zone: str = "UTC",
    synthetic: bool = False,
) -> Event:
    """An `onset` with no zone is the clock time in `time_zone`."""
    if not may_create(actor):
        raise Forbidden(_("Only a lead or an administrator can start an event."))
    event = Event(name=name.strip(), synthetic=synthetic, owner=None if actor is OPERATOR else actor)
    set_particulars(event, type, onset, time_zone)
    event.save()
    return event


def set_particulars(event: Event, type: str, onset: datetime | None, time_zone: str) -> None:
    """Checks them and the event, and saves nothing."""
    if time_zone not in zoneinfo.available_timezones():
        raise Refused(_("“{time_zone}” is not a time zone. Write it like Asia/Kolkata.").format(time_zone=time_zone))
    if onset and not 1900 <= onset.year < 2200:
        raise Refused(
            _("The onset is in the year {year}. Give the year in full, from 1900 to 2199.").format(year=onset.year)
        )
    if onset and onset.tzinfo is None:
        onset = onset.replace(tzinfo=zoneinfo.ZoneInfo(time_zone))
    event.type, event.onset, event.time_zone = type, onset, time_zone
    _check(event, exclude=["owner", "sites", "zones"])


@transaction.atomic
def event_for_import(actor: Actor, project: Project, name: str = "") -> Event:
    """The event of that name, made if it is new. With no name: the project's only event, or one named after it."""
    authorise(actor, project, Role.LEAD)
    name = name.strip()
    if not name:
        events = list(project.events.all())
        if len(events) > 1:
            raise Refused(
                _("Say which event these posts belong to: {events}, or a new one.").format(
                    events=", ".join(map(str, events))
                )
            )
        name = events[0].name if events else project.slug
    event = usable_events(actor).filter(name=name).first() or create_event(actor, name)
    project.events.add(event)
    return event


@transaction.atomic
def create_project(
    actor: Actor,
    slug: str,
    kind: str,
    *,
    name: str = "",
    preset: str = "",
    language: str = "en",
    encoder: str = "",
    feed: Project | None = None,
) -> Project:
    """Its maker leads it. One made by the operator is led by the administrators."""
    if not may_create(actor):
        raise Forbidden(_("Only a lead or an administrator can start a project."))
    start = get_kind(kind).preset(preset) if preset else get_kind(kind).first_preset
    project = Project(slug=slug, name=name or slug, kind_name=kind, language=language)
    project.labels, project.guideline, project.options = start.labels, start.guideline, dict(start.options)
    project.encoder = encoder and chosen_model(actor, encoder)
    _check(project)
    project.save()
    for user in User.objects.filter(is_superuser=True) if actor is OPERATOR else [actor]:
        Member.objects.create(project=project, user=user, role=Role.LEAD)
    if feed:
        set_feed(actor, project, feed)
    return project


def take_event(actor: Actor, project: Project, event: Event) -> None:
    """Adds an event to a project. Its posts follow in the background, unless the project asks about mentions."""
    authorise(actor, project, Role.LEAD)
    if not usable_events(actor).filter(pk=event.pk).exists():
        raise Forbidden(_("You can only use events of projects that you lead."))
    with writing(project):
        project.events.add(event)
        if event.posts.exists() and not project.kind.fed_by:
            enqueue(project, "take_event", Queue.HEAVY, str(event.pk))


def take_posts(turns: Turns, event_id: int, after: int) -> int | None:
    """Makes items of one batch of an event's posts. Returns the last post's id, or None when there were none."""
    # The sum keeps SQLite from choosing the event's index, by which it would sort all its posts for every batch.
    ahead = Post.objects.alias(owner=F("event") + 0).filter(owner=event_id, pk__gt=after).order_by("pk")
    prints = {pk: fingerprint(folded) for pk, folded in ahead.values_list("pk", "folded")[:_BATCH]}
    with turns.writing() as locked:
        insert_items(locked, prints)
    return max(prints, default=None)


def configure(actor: Actor, project: Project, **settings: Any) -> None:
    """Changes settings, named as `Project`'s fields or the kind's options. New rules apply to all undecided items."""
    authorise(actor, project, Role.LEAD)
    with writing(project) as locked:
        options = {name: one.read(settings.pop(name)) for name, one in locked.kind.options.items() if name in settings}
        if locked.settings | options != locked.settings:
            settings["options"] = locked.options | options
        changed = {name: value for name, value in settings.items() if getattr(locked, name) != value}
        kind = locked.kind
        if changed.get("encoder"):
            changed["encoder"] = chosen_model(actor, changed["encoder"])
        for name, value in changed.items():
            setattr(locked, name, value)
        locked.max_overlap = max(locked.max_overlap, locked.overlap)
        _check(locked)
        if locked.kind is not kind:
            _change_variant(locked)
        if locked.merge_rule not in locked.kind.merge_rules:
            raise Refused(
                _("Merge rule: a {kind} project has {merge_rules}.").format(
                    kind=locked.kind_name, merge_rules=", ".join(locked.kind.merge_rules)
                )
            )
        locked.save()
        if "show_handles" in changed:
            log(
                actor,
                Deed.DISCLOSURE,
                locked,
                gettext_noop("Handles are shown") if locked.show_handles else gettext_noop("Handles are masked"),
            )
        if changed.keys() & set(RULES):
            enqueue(locked, "resettle", Queue.HEAVY)
        if changed.keys() & {"labels", "language", "encoder", "options"} and locked.item_count:
            wake_model(locked)
        if "options" in changed and locked.kind.by_author:
            wake_authors(locked)
        announce(locked, Change.Topic.SETTINGS)
    project.refresh_from_db()


def retry_jobs(actor: Actor, project: Project) -> None:
    authorise(actor, project, Role.LEAD)
    with writing(project):
        for job in project.jobs.filter(state=Job.State.FAILED):
            enqueue(project, job.name, Queue(job.queue), job.key)


def _change_variant(project: Project) -> None:
    """What an answer is has changed, so those given must still be answers, and suggestions are made again."""
    for model in (Annotation, Decision):
        answers = model.objects.filter(item__project=project, answer__isnull=False).values_list("answer", flat=True)
        for answer in answers.distinct():
            try:
                project.kind.validate(answer, "", project.codes)
            except Refused as refusal:
                raise Refused(
                    _("An answer that is already given would not fit. {refusal}").format(refusal=refusal)
                ) from None
    clear_silver(project)
    fresh = project.items.filter(state=Item.State.FRESH)
    fresh.update(suggestion=None, options=None, confidence=None, version=None, rank=None)


def _check(row: Model, exclude: Sequence[str] = ()) -> None:
    try:
        row.full_clean(exclude=exclude)
    except ValidationError as error:
        faults = (f"{name.replace('_', ' ').capitalize()}: {found[0]}" for name, found in error.message_dict.items())
        raise Refused(" ".join(faults)) from None
