"""The lead's page of a relevance model: its threshold, its accuracy and its decay curves."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.sifting import THRESHOLD, set_sieve
from annotate.errors import Refused
from annotate.models import Member, Project, Role
from annotate.queries.access import projects_led
from annotate.queries.events import shapes_of
from annotate.queries.positions import link_sources, linking_projects
from annotate.queries.scores import audit_of, passing_of, recalls_of, report_of, require_scores
from annotate.web.pages import posted, project_page, refusals_on, show

_AXES = [
    {
        "title": gettext_lazy("Distance"),
        "unit": gettext_lazy("km"),
        "need": gettext_lazy("a position, in an event with impact sites"),
    },
    {
        "title": gettext_lazy("Time"),
        "unit": gettext_lazy("hours"),
        "need": gettext_lazy("a time, in an event with an onset"),
    },
]


class ThresholdForm(forms.Form):
    threshold = forms.FloatField(label=gettext_lazy("Threshold"), min_value=0, max_value=1)
    fed = forms.CharField()


@project_page(Role.LEAD)
def scores(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    require_scores(project)
    sieves = list(project.sieves.filter(project__in=projects_led(member.user)).select_related("project"))
    form = ThresholdForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            threshold = form.cleaned_data["threshold"]
            sieve = next((each for each in sieves if each.project.slug == form.cleaned_data["fed"]), None)
            if sieve is None:
                raise Refused(_("This project does not sift posts for that one, or you do not lead it."))
            set_sieve(member.user, sieve.project, project, sieve.codes, threshold, by_model=sieve.by_model)
            messages.success(
                request,
                _("{project} now takes the posts that score {threshold:.2f} or more.").format(
                    project=sieve.project, threshold=threshold
                ),
            )
            return redirect("scores", project.slug)
    audit, report = audit_of(project), report_of(project)
    relevant = audit.relevant or report.get("relevant", [])
    recalls = [(recall.value, recall.low, recall.high) for recall in recalls_of(relevant)]
    decays = report.get("decays") or [None] * len(_AXES)
    return show(
        request,
        member,
        "scores/page.html",
        form=form,
        sieves=sieves,
        threshold=sieves[0].threshold if sieves else THRESHOLD,
        slider={**passing_of(project)._asdict(), "recalls": recalls, "relevant": len(relevant)},
        rough=bool(relevant and not audit.relevant),
        rows=[(_("Audit stream"), audit.measures), (_("Training labels, each left out"), report.get("left_out"))],
        axes=[{**axis, "decay": decay} for axis, decay in zip(_AXES, decays, strict=True)],
        **_inputs(project),
    )


def _inputs(project: Project) -> dict[str, Any]:
    sources = link_sources(project)
    return {
        "bare_events": [event for event in project.events.all() if not shapes_of(event, "sites")],
        "link_sources": sources,
        "closed_sources": len(linking_projects(project)) - len(sources),
    }


urlpatterns = [path("scores/", scores, name="scores")]
