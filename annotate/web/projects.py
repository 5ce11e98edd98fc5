"""A new project, and a project's overview."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from annotate.actions.projects import create_project, retry_jobs, take_event
from annotate.errors import Forbidden
from annotate.kinds import all_kinds
from annotate.models import Event, Member, Project, Role
from annotate.queries.access import feeds_for, may_create, usable_events
from annotate.queries.slugs import free_slug
from annotate.queries.status import background_work, model_status
from annotate.web.pages import posted, project_page, refusals_on, show, signed_in
from annotate.web.setting_forms import FeedField


def _kinds() -> list[tuple[str, StrOrPromise]]:
    """Those that start from posts come first, since the others build on them."""
    return [(name, kind.title) for name, kind in sorted(all_kinds().items(), key=lambda each: each[1].fed_by)]


def _presets() -> list[tuple[StrOrPromise, Any]]:
    several = (kind for kind in all_kinds().values() if len(kind.presets) > 1)
    return [
        ("", _("The kind’s usual one")),
        *((kind.title, [(name, name) for name in kind.presets]) for kind in several),
    ]


class ProjectForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=200)
    kind = forms.ChoiceField(label=gettext_lazy("Kind"), choices=_kinds, initial="mentions")
    preset = forms.ChoiceField(
        label=gettext_lazy("Label set"),
        choices=_presets,
        required=False,
        help_text=gettext_lazy("You can change it, or write your own, in Settings."),
    )
    language = forms.ChoiceField(label=gettext_lazy("Language of the posts"), choices=Project.Language.choices)
    event = forms.ModelChoiceField(
        Event.objects.none(),
        label=gettext_lazy("Event"),
        required=False,
        empty_label=gettext_lazy("Name it when importing"),
        help_text=gettext_lazy(
            "Unless it links mentions, the project starts with the posts that the event already has."
        ),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["event"].queryset = usable_events(user)  # type: ignore[attr-defined]
        feeds = feeds_for(user, [kind.fed_by for kind in all_kinds().values()])
        if feeds.exists() or self.data.get("feed"):
            self.fields["feed"] = FeedField(feeds)


def new_project(request: HttpRequest) -> HttpResponse:
    user = creator(request)
    form = ProjectForm(user, posted(request), initial=request.GET.dict())
    if form.is_valid():
        chosen = form.cleaned_data
        with refusals_on(form), transaction.atomic():
            slug = free_slug(chosen["name"])
            project = create_project(
                user,
                slug,
                chosen["kind"],
                preset=chosen["preset"],
                name=chosen["name"],
                language=chosen["language"],
                feed=chosen.get("feed"),
            )
            if chosen["event"]:
                take_event(user, project, chosen["event"])
            return redirect("project", slug)
    return render(request, "projects/new.html", {"form": form})


@project_page(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    return show(
        request,
        member,
        "projects/pulse.html" if request.headers.get("HX-Request") else "projects/overview.html",
        model=model_status(member),
        work=background_work(project) if member.is_lead else None,
        versions=project.versions.order_by("-number")[:5] if member.is_lead else [],
    )


@require_POST
@project_page(Role.LEAD)
def retry(request: HttpRequest, member: Member) -> HttpResponse:
    retry_jobs(member.user, member.project)
    return redirect("project", member.project.slug)


def creator(request: HttpRequest) -> User:
    if not may_create(signed_in(request)):
        raise Forbidden(_("Only a lead or an administrator can start an event or a project."))
    return signed_in(request)


urlpatterns = [
    path("new/project/", new_project, name="new-project"),
    path("projects/<slug:slug>/", overview, name="project"),
    path("projects/<slug:slug>/retry/", retry, name="retry"),
]
