"""The page on which a lead sees how many authors a cohort would hold, and then chooses it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.locking import AUTHORS_JOB
from annotate.actions.projects import configure
from annotate.errors import NotFound
from annotate.jobs.worker import is_staffed
from annotate.models import Member, Queue, Role
from annotate.queries.cohort import COHORT_OPTIONS, cautions, census, size_of
from annotate.queries.events import shapes_of
from annotate.queries.sifting import sieve_of
from annotate.web.pages import project_page, refusals_on, show


class CohortForm(forms.Form):
    vulnerable_only = forms.BooleanField(
        label=gettext_lazy("Vulnerable authors only"),
        required=False,
        help_text=gettext_lazy("Those whose home is in an evacuation zone."),
    )
    unclustered = forms.BooleanField(
        label=gettext_lazy("Authors with no cluster too"),
        required=False,
        help_text=gettext_lazy(
            "They have no home, so they are never vulnerable, but their words can still be labelled."
        ),
    )
    min_posts = forms.IntegerField(label=gettext_lazy("Fewest posts"), min_value=1, max_value=1_000_000)


@project_page(Role.LEAD)
def cohort(request: HttpRequest, member: Member) -> HttpResponse:
    """A GET with the form's fields gives the size, and changes nothing."""
    project = member.project
    if not project.kind.by_author:
        raise NotFound(_("This kind of project has no cohort."))
    present = {name: project.settings[name] for name in COHORT_OPTIONS}
    form = CohortForm(request.POST if request.method == "POST" else request.GET or present)
    if form.is_valid() and request.method == "POST":
        with refusals_on(form):
            configure(member.user, project, **form.cleaned_data)
            messages.success(request, _("The cohort is saved."))
            return redirect("cohort", project.slug)
    sized = {"form": form, "size": size_of(project, form.cleaned_data) if form.is_valid() else None}
    if request.headers.get("HX-Request") and request.GET:
        return show(request, member, "cohort/size.html", **sized)
    return show(
        request,
        member,
        "cohort/page.html",
        **sized,
        census=census(project),
        cautions=cautions(project),
        sieve=sieve_of(project),
        zoned=any(shapes_of(event, "zones") for event in project.events.all()),
        job=project.jobs.filter(name=AUTHORS_JOB).exclude(state="done").first(),
        unstaffed=not is_staffed(Queue.HEAVY),
    )


urlpatterns = [path("cohort/", cohort, name="cohort")]
