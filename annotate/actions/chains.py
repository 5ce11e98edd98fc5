"""Starts an event with its whole chain of projects, and brings that chain more posts."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from annotate.actions import importing
from annotate.actions.past_events import ask_for_past_events
from annotate.actions.people import invite_to_event
from annotate.actions.projects import configure, create_event, create_project, take_event
from annotate.actions.sifting import AWAITED, set_sieve
from annotate.actions.tuning import tick_past_projects
from annotate.errors import Forbidden, Refused
from annotate.kinds import get_kind
from annotate.models import Event, Import, Project, Role
from annotate.queries.access import Actor
from annotate.queries.chains import chain_led, past_projects_for, suits, takers, usual_past_projects, usual_preset
from annotate.queries.imports import preview
from annotate.queries.sifting import sifting_kinds
from annotate.queries.slugs import free_slug
from annotate.storage import local_path

# Under a half, since a post that is wrongly held back costs more than one that is wrongly let through.
THRESHOLD = 0.3
SECOND_OPINIONS = 0.2  # Enough to measure agreement by, for a fifth more work.


@dataclass(frozen=True, kw_only=True)
class Plan:
    name: str
    type: str = Event.Type.OTHER
    onset: datetime | None = None
    time_zone: str = "UTC"
    language: str = Project.Language.ENGLISH
    sift_by: str = ""  # The kind of the project that sifts the posts for the others, if any does.
    preset: str = ""  # That project's. Empty for the language's usual one.
    kinds: Collection[str] = ()  # Of the other projects. One that is fed brings its feed.
    past: Collection[Project] | None = None  # Each teaches the projects that it suits. None for the usual ones.
    fetch_past: bool = False
    second_opinions: float | None = None  # The share of items that two people answer. None to go by the team's size.
    invited: Mapping[Role, int] = field(default_factory=dict)


class Invited(NamedTuple):
    role: Role
    uses: int
    secret: str


class Started(NamedTuple):
    event: Event
    projects: list[Project]
    uploads: list[Import]
    invitations: list[Invited]


@transaction.atomic
def start_event(actor: Actor, plan: Plan, file: File[bytes] | None, choices: importing.Choices) -> Started:
    """All or nothing. The actor leads every project."""
    event = create_event(actor, plan.name, type=plan.type, onset=plan.onset, time_zone=plan.time_zone)
    past = list(usual_past_projects(actor) if plan.past is None else plan.past)
    if refused := set(past) - set(past_projects_for(actor)):
        raise Forbidden(_("You may not learn from {slug}.").format(slug=min(each.slug for each in refused)))
    projects = _make_projects(actor, event, plan)
    if plan.fetch_past:
        kinds = [project.kind_name for project in projects if not project.sieves.exists()]  # They have no noise.
        past += ask_for_past_events(actor, plan.language, kinds)
    invited = [(role, uses) for role, uses in plan.invited.items() if uses]
    invitations = [Invited(role, uses, invite_to_event(actor, event, role, uses)) for role, uses in invited]
    # After all that can be refused, since a stored file is not rolled back; and before a fine-tune joins the queue.
    uploads = add_posts(actor, event, file, choices) if file else []
    for project in projects:
        if sources := [each for each in past if suits(each, project)]:
            tick_past_projects(actor, project, sources)
    return Started(event, projects, uploads, invitations)


def add_posts(actor: Actor, event: Event, file: File[bytes], choices: importing.Choices) -> list[Import]:
    """Imports into each project that follows no other. An import that raises a question is left unconfirmed."""
    first, *others = takers(chain_led(actor, event))
    choices = replace(choices, event_name=event.name)
    uploads = [importing.receive(actor, first, file, choices)]
    for project in others:
        # What suits the first need not suit the rest: timelines take only posts with an author and a time.
        with suppress(Refused), local_path(uploads[0].file).open("rb") as copy:
            uploads.append(importing.receive(actor, project, File(copy, file.name), choices))
    for upload in uploads:
        seen = preview(upload, local_path(upload.file))
        if not (seen.refusal or seen.rejected):
            importing.confirm(actor, upload)
    return uploads


def _make_projects(actor: Actor, event: Event, plan: Plan) -> list[Project]:
    share = plan.second_opinions
    if share is None:
        share = SECOND_OPINIONS if plan.invited.get(Role.ANNOTATOR, 0) > 1 else 0
    made: dict[str, Project] = {}
    for name in _kinds_of(plan):
        kind, sifts = get_kind(name), name == plan.sift_by
        preset = (sifts and plan.preset) or usual_preset(name, plan.language)
        made[name] = project = create_project(
            actor,
            free_slug(event.name, name),
            name,
            name=f"{kind.title}: {event.name}"[:200],
            preset=preset,
            language=plan.language,
            feed=made.get(kind.fed_by),
        )
        take_event(actor, project, event)
        if share:
            configure(actor, project, overlap=2, overlap_share=share)
        if sifts:
            held_back = project.codes if kind.fixed_labels else kind.presets[preset].held_back
            passing = [code for code in project.codes if code not in held_back]
        # A cohort of only the authors whom a sieve had passed so far would bias every rate.
        elif plan.sift_by and not (kind.fed_by or kind.by_author):
            set_sieve(actor, project, made[plan.sift_by], passing, THRESHOLD, by_model=False, awaited=AWAITED)
    return list(made.values())


def _kinds_of(plan: Plan) -> Sequence[str]:
    """Each after the one that it follows."""
    if plan.sift_by and plan.sift_by not in sifting_kinds():
        raise Refused(_("Posts are sifted by one of: {kinds}.").format(kinds=", ".join(sifting_kinds())))
    asked = [plan.sift_by, *(each for name in plan.kinds for each in (get_kind(name).fed_by, name))]
    if not any(asked):
        raise Refused(_("Choose at least one thing to find out."))
    return list(dict.fromkeys(filter(None, asked)))
