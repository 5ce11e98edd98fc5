"""The page that says when to stop labelling, and labels the rest as silver."""

import json
from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotate.actions import silver
from annotate.errors import Refused
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Project, Queue, Role
from annotate.queries import advice
from annotate.queries.silver import JOB, latest_request, silver_count, standing_certificate
from annotate.web.pages import posted, project_page, refusals_on, show
from learning.agreement_intervals import proportion


class SilverForm(forms.Form):
    precision = forms.FloatField(
        label=gettext_lazy("Precision, in percent"),
        min_value=100 * silver.LEAST_PRECISION,
        max_value=100 * silver.MOST_PRECISION,
        help_text=gettext_lazy(
            "The least share of the silver that must be right. Each different request makes the next one's test "
            "stricter, so that asking often cannot break the promise."
        ),
    )
    loose = forms.BooleanField(required=False)

    def __init__(self, project: Project, data: Any) -> None:
        last = latest_request(project)
        initial = {"precision": f"{100 * last.precision:g}", "loose": last.loose} if last else {"precision": 95}
        super().__init__(data, initial=initial)
        self.fields["loose"].label = _("Judge {loosely}").format(loosely=project.kind.loosely)
        if not project.kind.loosely:
            del self.fields["loose"]


@project_page(Role.LEAD)
def stopping(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SilverForm(project, posted(request))
    if form.is_valid():
        with refusals_on(form):
            chosen = form.cleaned_data
            silver.ask_for_silver(member.user, project, chosen["precision"] / 100, loose=chosen.get("loose", False))
            return redirect("stopping", project.slug)
    latest, standing = latest_request(project), standing_certificate(project)
    jobs = {job.name: job for job in project.jobs.filter(name__in=[JOB, advice.JOB]).exclude(state=Job.State.DONE)}
    return show(
        request,
        member,
        "stopping/page.html",
        form=form,
        silver=silver_count(project),
        promise=advice.outcome_of(standing) if standing else [],
        latest=latest if latest != standing else None,
        outcome=advice.outcome_of(latest) if latest else [],
        silver_job=jobs.get(JOB),
        curve_job=jobs.get(advice.JOB),
        unstaffed=bool(jobs) and not is_staffed(Queue.HEAVY),
        **_curve(project),
    )


def _curve(project: Project) -> dict[str, Any]:
    curve = advice.curve_of(project)
    if curve is None:
        return {}
    points = advice.points_of(curve)
    series = {"name": _("Wholly right"), "points": [asdict(point) for point in points.values()]}
    return {
        "curve": curve,
        "advice": advice.advise(project, curve),
        "points": points,
        "tuned": None if curve.tuned_right is None else proportion(curve.tuned_right, curve.audited),
        "chart": json.dumps({"labels": [f"{labels:,}" for labels in points], "series": [series]}),
    }


@require_POST
@project_page(Role.LEAD)
def control(request: HttpRequest, member: Member) -> HttpResponse:
    user, project = member.user, member.project
    match request.POST.get("do"):
        case "measure":
            silver.ask_for_curve(user, project)
        case "collect":
            try:
                count = forms.IntegerField().clean(request.POST.get("count"))
            except forms.ValidationError:
                raise Refused(_("Give the number of audit answers as a whole number.")) from None
            silver.collect_audit(user, project, count)
        case "withdraw":
            messages.success(
                request,
                _("Withdrawn. Back in the queue: {withdraw_silver:,}.").format(
                    withdraw_silver=silver.withdraw_silver(user, project)
                ),
            )
        case _:
            raise Refused(_("Choose one of: measure, collect, withdraw."))
    return redirect("stopping", project.slug)


urlpatterns = [
    path("stopping/", stopping, name="stopping"),
    path("stopping/control/", control, name="stopping-control"),
]
