"""Making, reading, comparing and downloading releases."""

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy

from annotate.actions.releases import LARGEST_SEED, download_release, start_release
from annotate.jobs.worker import is_staffed
from annotate.models import Member, Queue, Release, Role
from annotate.queries.releases import difference, find_release, job_of, releases_of, require_ready
from annotate.queries.silver import silver_count
from annotate.web.pages import page_asked, posted, project_page, refusals_on, show

_CHANGES_PER_PAGE = 50


class ReleaseForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"), help_text=gettext_lazy("Such as v1.0. It can never be used again.")
    )
    licence = forms.CharField(
        label=gettext_lazy("Licence"), required=False, help_text=gettext_lazy("Of the labels, such as CC BY 4.0.")
    )
    credits = forms.CharField(
        label=gettext_lazy("Credits"),
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=gettext_lazy(
            "Who made it, and whose data it builds on. Annotators are named only if you name them here."
        ),
    )
    seed = forms.IntegerField(
        label=gettext_lazy("Seed"),
        min_value=0,
        max_value=LARGEST_SEED,
        initial=0,
        help_text=gettext_lazy("It splits the posts that no earlier release held."),
    )
    silver = forms.BooleanField(required=False, label=gettext_lazy("Add the model’s silver labels, in a folder apart"))
    identified = forms.BooleanField(
        required=False, label=gettext_lazy("Keep what identifies people, so that it cannot be published")
    )


@project_page(Role.LEAD)
def releases(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    made = releases_of(member.user, project)
    initial = {name: getattr(last, name) for last in made[:1] for name in ("licence", "credits", "seed")}
    form = ReleaseForm(posted(request), initial={"name": f"v{len(made) + 1}", **initial})
    if not silver_count(project):
        del form.fields["silver"]
    if form.is_valid():
        with refusals_on(form):
            start_release(member.user, project, **form.cleaned_data)
            return redirect("releases", project.slug)
    listed = [(each, job_of(each) if each.state == Release.State.BUILDING else None) for each in made]
    unstaffed = any(job for _, job in listed) and not is_staffed(Queue.HEAVY)
    template = "exports/release_list.html" if "HX-Request" in request.headers else "exports/releases.html"
    return show(request, member, template, form=form, releases=listed, unstaffed=unstaffed)


@project_page(Role.LEAD)
def release(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    shown = find_release(member.user, member.project, name)
    require_ready(shown)
    others = [each for each in releases_of(member.user, member.project) if each.state == shown.state and each != shown]
    compared = {}
    if "since" in request.GET:
        since = find_release(member.user, member.project, request.GET["since"])
        found = difference(member.user, since, shown)
        changes = page_asked(request, found.changes, _CHANGES_PER_PAGE)
        compared = {"since": since, "difference": found, "changes": changes}
    return show(request, member, "exports/release.html", release=shown, others=others, **compared)


@project_page(Role.LEAD)
def download(request: HttpRequest, member: Member, name: str) -> FileResponse:
    wanted = find_release(member.user, member.project, name)
    file, file_name, _ = download_release(member.user, wanted, ids_only=request.GET.get("ids_only") == "on")
    return FileResponse(file.open("rb"), as_attachment=True, filename=file_name)


urlpatterns = [
    path("export/releases/", releases, name="releases"),
    path("export/releases/<str:name>/", release, name="release"),
    path("export/releases/<str:name>/download/", download, name="release-download"),
]
