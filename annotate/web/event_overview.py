"""The guided start of an event, and its overview: the chain of projects, more posts, and invitations."""

from collections.abc import Sequence

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotate.actions.chains import Invited, add_posts, start_event
from annotate.actions.people import invite_to_event, remove_member
from annotate.errors import Forbidden, NotFound
from annotate.models import Event, Import, Member, Role
from annotate.queries.standing import Standing, lacks_worker, standings_of
from annotate.web.event_forms import NewEventForm, PostsForm
from annotate.web.event_steps import step_of
from annotate.web.files import THEN_TO
from annotate.web.pages import posted, public_address, refusals_on, signed_in
from annotate.web.people import InvitationForm
from annotate.web.projects import creator

# New links ride to the overview in the lead's browser, because the server keeps only their digests.
_COOKIE = "crisismark_invitations"


def new_event(request: HttpRequest) -> HttpResponse:
    user = creator(request)
    form = NewEventForm(user, posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            started = start_event(user, form.plan(), form.cleaned_data["file"], form.choices())
            return _go_on(request, started.event, started.uploads, started.invitations)
    return render(request, "events/new.html", {"form": form})


@never_cache
def overview(request: HttpRequest, event_id: int) -> HttpResponse:
    user = signed_in(request)
    standings = standings_of(user, Event(pk=event_id))
    if not standings:
        raise NotFound(_("There is no such event, or you are in none of its projects."))
    event = get_object_or_404(Event, pk=event_id)
    led = [each for each in standings if each.member.is_lead]
    act = request.POST.get("act")
    if act and not led:
        raise Forbidden(_("Only a lead of one of this event’s projects can do that."))
    posts = PostsForm(request.POST, request.FILES) if act == "posts" else PostsForm()
    people = InvitationForm(request.POST if act == "invite" else None)
    if posts.is_valid():
        with refusals_on(posts):
            return _go_on(request, event, add_posts(user, event, posts.cleaned_data["file"], posts.choices()), [])
    if people.is_valid():
        with refusals_on(people):
            secret = invite_to_event(user, event, **people.cleaned_data)
            return _go_on(request, event, [], [Invited(secret=secret, **people.cleaned_data)])
    if act == "remove":
        return _remove(request, led)
    context = {"event": event, "led": led, **_chain(standings)}
    if request.headers.get("HX-Request"):
        return render(request, "events/chain.html", context)
    context |= {"posts": posts, "people": people, "links": _new_links(request), "team": _team(led)}
    response = render(request, "events/overview.html", context)
    response.delete_cookie(_COOKIE, request.path)
    return response


def _chain(standings: Sequence[Standing]) -> dict[str, object]:
    steps = [step_of(each) for each in standings]
    return {
        "steps": steps,
        "first": min((task for step in steps for task in step.tasks), key=lambda task: task.urgency, default=None),
        "mapped": any(each.sees_map for each in standings),
        "unstaffed": lacks_worker(standings),
    }


@transaction.atomic
def _remove(request: HttpRequest, led: Sequence[Standing]) -> HttpResponse:
    """From every project that the lead leads here, or from none."""
    places = _members(led).filter(user__username=request.POST.get("username", "")).exclude(user=signed_in(request))
    for member in places:
        remove_member(signed_in(request), member)
    if places:
        messages.success(
            request, _("{name} is removed from every step. Their answers are kept.").format(name=places[0])
        )
    return redirect(request.path)


def _members(led: Sequence[Standing]) -> QuerySet[Member]:
    return Member.objects.filter(project__in=[each.project for each in led], active=True).select_related("user")


def _team(led: Sequence[Standing]) -> list[Member]:
    """Each person once, in their highest role."""
    return list({member.user_id: member for member in _members(led).order_by("role", "user__username")}.values())


def _go_on(request: HttpRequest, event: Event, uploads: Sequence[Import], links: Sequence[Invited]) -> HttpResponse:
    """To the overview, or first to the preview of an import that has raised a question."""
    address = reverse("event-overview", args=[event.pk])
    response = redirect(address)
    if uploads and (first := uploads[0]).state == Import.State.UPLOADED:
        messages.warning(request, _("Not every row could be read. Check how the file is read, then import it."))
        request.session[THEN_TO] = [first.pk, address]
        response = redirect("import-report", first.project.slug, first.pk)
    if links:
        signed = signing.dumps(links, salt=_salt(request))
        response.set_cookie(_COOKIE, signed, path=address, secure=request.is_secure(), httponly=True, samesite="Lax")
    return response


def _new_links(request: HttpRequest) -> list[tuple[Role, int, str]]:
    try:
        links = signing.loads(request.COOKIES.get(_COOKIE, ""), salt=_salt(request))
    except signing.BadSignature:
        return []
    return [(Role(role), uses, public_address(request, reverse("join", args=[secret]))) for role, uses, secret in links]


def _salt(request: HttpRequest) -> str:
    """The next person to sign in at this browser is not shown them."""
    return f"{_COOKIE} {request.user.pk}"


urlpatterns = [
    path("new/event/", new_event, name="new-event"),
    path("events/<int:event_id>/", overview, name="event-overview"),
]
