"""The page on which an administrator brings in public past events."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from annotate.actions.past_events import ask_for_past_events, upload_past_events
from annotate.formats.idrisi_download import CREDIT, EVENTS, KINDS, slug_of
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.models import Project
from annotate.queries.access import require_administrator
from annotate.queries.status import background_work
from annotate.queries.tuning import readable_projects
from annotate.web.pages import refusals_on, signed_in


class FetchForm(forms.Form):
    language = forms.ChoiceField(
        label=gettext_lazy("Language"), choices=[(code, Project.Language(code).label) for code in EVENTS]
    )


class ZipForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        widget=forms.FileInput({"data-limit": MAX_FILE_BYTES, "data-too-large": TOO_LARGE, "accept": ".zip"}),
        help_text=gettext_lazy("A zip of IDRISI's repository, or of its events' folders with train.jsonl in each."),
    )


@never_cache
def past_events(request: HttpRequest) -> HttpResponse:
    user, act = signed_in(request), request.POST.get("act")
    require_administrator(user)
    fetch = FetchForm(request.POST if act == "fetch" else None)
    upload = ZipForm(request.POST, request.FILES) if act == "upload" else ZipForm()
    if fetch.is_valid():
        with refusals_on(fetch):
            ask_for_past_events(user, fetch.cleaned_data["language"])
            return redirect("past-events")
    if upload.is_valid():
        with refusals_on(upload):
            upload_past_events(user, upload.cleaned_data["file"])
            return redirect("past-events")
    projects = readable_projects(user).filter(slug__in=[slug_of(kind, each) for kind in KINDS for each in EVENTS])
    context = {"fetch": fetch, "upload": upload, "credit": CREDIT}
    template = "events/past_projects.html" if request.headers.get("HX-Request") else "events/past.html"
    return render(request, template, {"past": [(each, background_work(each)) for each in projects], **context})


urlpatterns = [path("past-events/", past_events, name="past-events")]
