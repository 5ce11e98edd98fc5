"""The lead's view of a project's gazetteer: its sources, new files, and a search to try."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotate.actions import place_uploads
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Project, Queue, Role
from annotate.queries.access import require_places
from annotate.queries.gazetteer.search import Gazetteer
from annotate.web.file_forms import ENCODINGS
from annotate.web.pages import posted, project_page, refusals_on, show

_UPLOADS_LISTED = 10


class PlacesForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File"),
        widget=forms.FileInput({"data-limit": MAX_FILE_BYTES, "data-too-large": TOO_LARGE}),
        help_text=gettext_lazy(
            "A GeoNames dump (.txt or .zip), an OpenStreetMap extract (.osm.pbf), GeoJSON, or a CSV with the "
            "columns “name”, “lat” and “lon”."
        ),
    )
    encoding = forms.ChoiceField(label=gettext_lazy("Encoding"), choices=ENCODINGS, required=False)


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200)


@project_page(Role.LEAD)
def places(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    require_places(project)
    if request.method == "GET" and request.headers.get("HX-Request"):
        return show(request, member, "places/sources.html", **_sources(project))
    form = PlacesForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            place_uploads.receive(member.user, project, **form.cleaned_data)
            return redirect("places", project.slug)
    online = bool(settings.NOMINATIM_URL and settings.NOMINATIM_CONTACT)
    return show(request, member, "places/page.html", form=form, online=online, **_sources(project))


def _sources(project: Project) -> dict[str, Any]:
    unfinished = project.jobs.filter(name__in=[place_uploads.LOAD, place_uploads.REMOVE]).exclude(state=Job.State.DONE)
    jobs = {(job.name, int(job.key)): job for job in unfinished}
    uploads = project.place_uploads.order_by("-pk")[:_UPLOADS_LISTED]
    return {
        "sources": [(source, jobs.get((place_uploads.REMOVE, source.pk))) for source in project.place_sources.all()],
        "uploads": [(upload, jobs.get((place_uploads.LOAD, upload.pk))) for upload in uploads],
        "unstaffed": bool(jobs) and not is_staffed(Queue.HEAVY),
    }


@project_page(Role.LEAD)
def search(request: HttpRequest, member: Member) -> HttpResponse:
    require_places(member.project)
    form = SearchForm(request.GET)
    if not form.is_valid():
        return HttpResponse()
    gazetteer = Gazetteer(member.project, wait=False)
    found = [match.place for match in gazetteer.search(form.cleaned_data["q"])]
    return show(request, member, "places/found.html", found=found, complete=gazetteer.complete)


@require_POST
@project_page(Role.LEAD)
def remove(request: HttpRequest, member: Member, source_id: int) -> HttpResponse:
    require_places(member.project)
    place_uploads.start_removal(member.user, get_object_or_404(member.project.place_sources, pk=source_id))
    return redirect("places", member.project.slug)


urlpatterns = [
    path("places/", places, name="places"),
    path("places/search/", search, name="places-search"),
    path("places/<int:source_id>/remove/", remove, name="places-remove"),
]
