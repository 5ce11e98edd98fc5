"""An event's whole chain of projects at once, and the public past events that it can learn from."""

from typing import Annotated, TypedDict

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.request import Request

from annotate.actions import chains, past_events
from annotate.actions.importing import Choices
from annotate.actions.people import MOST_USES
from annotate.api.routes.events import Encoding, EventType, Onset
from annotate.api.routes.imports import DateOrder
from annotate.api.routes.people import Link, link_to
from annotate.api.routes.projects import Slug
from annotate.api.routing import route
from annotate.api.shapes import Id, Name, Rules, Share
from annotate.errors import Refused
from annotate.formats.idrisi_download import EVENTS
from annotate.models import Event, Import, Project, Role
from annotate.queries.access import usable_events
from annotate.queries.chains import past_projects_for

People = Annotated[int, Rules(min_value=0, max_value=MOST_USES, help_text="How many to invite.")]
Kinds = Annotated[tuple[str, ...], Rules(max_length=20, help_text="Such as `mentions`, `links` and `evacuation`.")]
Past = Annotated[tuple[Slug, ...], Rules(max_length=100, help_text="If none is named, all that you may learn from.")]
SiftBy = Annotated[str, Rules(max_length=40, help_text="`categories`, `relevance`, or empty to keep every post.")]


class Upload(TypedDict):
    project: str
    upload: Import


class Uploads(TypedDict):
    uploads: list[Upload]


class PastProjects(TypedDict):
    projects: list[Project]


class StartedEvent(TypedDict):
    event: Event
    projects: list[Project]
    uploads: list[Upload]
    invitations: Annotated[dict[str, Link], Rules(help_text="By role. They are given only now.")]


@route("POST", "events/start/", status=201)
def start_event(
    user: User,
    request: Request,
    name: Name,
    type: EventType = "other",
    onset: Onset = None,
    time_zone: str = "UTC",
    language: str = "en",
    sift_by: SiftBy = "",
    preset: str = "",
    kinds: Kinds = (),
    learn_from: Past = (),
    from_scratch: bool = False,
    fetch_past: bool = False,
    annotators: People = 0,
    reviewers: People = 0,
    responders: People = 0,
    second_opinions: Share | None = None,
    file: UploadedFile[bytes] | None = None,
    with_labels: bool = False,
    plain_text: bool = False,
    encoding: Encoding = "",
    date_order: DateOrder = "",
) -> StartedEvent:
    """Makes an event and its projects, wired as sieve and feed. `from_scratch` learns from no past project."""
    past = list(past_projects_for(user).filter(slug__in=learn_from))
    if unknown := set(learn_from) - {each.slug for each in past}:
        raise Refused(_("“{unknown}” is no project that you may learn from.").format(unknown=min(unknown)))
    plan = chains.Plan(
        name=name,
        type=type,
        onset=onset,
        time_zone=time_zone,
        language=language,
        sift_by=sift_by,
        preset=preset,
        kinds=kinds,
        past=[] if from_scratch else past or None,
        fetch_past=fetch_past,
        second_opinions=second_opinions,
        invited={Role.ANNOTATOR: annotators, Role.REVIEWER: reviewers, Role.RESPONDER: responders},
    )
    choices = Choices(posts_only=not with_labels, plain_text=plain_text, encoding=encoding, date_order=date_order)
    started = chains.start_event(user, plan, file, choices)
    links = {each.role.name.lower(): link_to(request, "join", each.secret) for each in started.invitations}
    return StartedEvent(
        event=started.event, projects=started.projects, uploads=_listed(started.uploads), invitations=links
    )


@route("POST", "events/<int:event_id>/posts/", status=202)
def add_event_posts(
    user: User,
    event_id: Id,
    file: UploadedFile[bytes],
    with_labels: bool = False,
    plain_text: bool = False,
    encoding: Encoding = "",
    date_order: DateOrder = "",
) -> Uploads:
    """Imports a file at the head of the event's chain, from where its posts reach the other projects.

    An upload whose `state` is `uploaded` has raised a question, and awaits its project's `preview/` and `confirm/`.
    """
    choices = Choices(posts_only=not with_labels, plain_text=plain_text, encoding=encoding, date_order=date_order)
    event = get_object_or_404(usable_events(user), pk=event_id)
    return Uploads(uploads=_listed(chains.add_posts(user, event, file, choices)))


@route("POST", "past-events/", status=202)
def fetch_past_events(user: User, language: str = "en") -> PastProjects:
    """For an administrator. A worker downloads IDRISI's events into these projects; see their `jobs/`."""
    if language not in EVENTS:
        raise Refused(_("IDRISI has events in: {events}.").format(events=", ".join(EVENTS)))
    return PastProjects(projects=past_events.ask_for_past_events(user, language))


@route("POST", "past-events/file/", status=202)
def upload_past_events(user: User, file: UploadedFile[bytes]) -> PastProjects:
    """The same from a zip of IDRISI's repository, or of its events' folders."""
    return PastProjects(projects=past_events.upload_past_events(user, file))


def _listed(uploads: list[Import]) -> list[Upload]:
    return [Upload(project=each.project.slug, upload=each) for each in uploads]
