"""The Models page: fine-tuning, the past projects that it learns from, and each model that it made."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from annotate.actions import tuning
from annotate.errors import NotFound, Refused
from annotate.jobs.worker import is_staffed
from annotate.models import Member, Project, Queue, Role, TunedModel, Tuning
from annotate.queries.tuning import (
    past_projects,
    require_fine_tuning,
    serving_model,
    teachers_for,
    ticks_of,
    tuning_job,
    tuning_of,
    unfinished_model,
)
from annotate.web.pages import posted, project_page, refusals_on, show

_LISTED = 50


class PastField(forms.ModelMultipleChoiceField[Project]):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, project: Project) -> str:
        decisions = ngettext("{count:,} decision", "{count:,} decisions", project.decided_count).format(
            count=project.decided_count
        )
        return f"{project.name} · {project.get_language_display()} · {decisions}"


class TuningForm(forms.ModelForm[Tuning]):
    past = PastField(
        Project.objects.none(),
        required=False,
        label=gettext_lazy("Past projects to learn from"),
        help_text=gettext_lazy(
            "A model that one of them has already fine-tuned is taken over, with no need to train it again."
        ),
    )
    field_order = ("past",)

    class Meta:
        model = Tuning
        fields = ["automatic", "pretrain", "shared", "base"]
        labels = {
            "automatic": gettext_lazy("Fine-tune when there are enough new decisions"),
            "base": gettext_lazy("Base"),
            "pretrain": gettext_lazy("First read the unlabelled posts"),
            "shared": gettext_lazy("Let every lead on this server learn from this project"),
        }
        help_texts = {
            "pretrain": gettext_lazy(
                "Masked-language pre-training, as for QuakeBERT. It starts again from the base, and is slower."
            ),
            "shared": gettext_lazy(
                "They cannot open it, but can download a model that has learned from its decisions."
            ),
            "base": gettext_lazy(
                "A Hugging Face model's name or a folder on the server; empty for the language's default. "
                "Only an administrator can change it."
            ),
        }

    def __init__(self, member: Member, data: Any) -> None:
        ticked = [source.pk for source in past_projects(member.project)]
        super().__init__(data, instance=tuning_of(member.project), initial={"past": ticked})
        # One that another lead ticked stays a choice for a lead who cannot read it.
        choices = teachers_for(member.user, member.project) | Project.objects.filter(pk__in=ticked)
        self.fields["past"].queryset = choices  # type: ignore[attr-defined]
        self.fields["base"].disabled = not member.user.is_superuser
        if not choices.exists():
            self.fields["past"].help_text = _(
                "You lead no other project of this kind. An administrator can add public ones: Past events, "
                "on the home page."
            )


@project_page(Role.LEAD)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    require_fine_tuning(project)
    if request.method == "GET" and request.headers.get("HX-Request"):
        return show(request, member, "models/versions.html", **_versions(project))
    form = TuningForm(member, posted(request))
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            chosen = dict(form.cleaned_data)
            past = list(chosen.pop("past"))
            tuning.configure_tuning(member.user, project, **chosen)
            tuning.tick_past_projects(member.user, project, past)
            messages.success(request, _("Saved."))
            return redirect("models", project.slug)
    lapsed = [tick for tick, holds in ticks_of(project) if not holds]
    return show(request, member, "models/page.html", form=form, lapsed=lapsed, **_versions(project))


def _versions(project: Project) -> dict[str, Any]:
    listed = project.tuned_models.exclude(state__in=[*TunedModel.UNFINISHED, TunedModel.State.DISCARDED])
    return {
        "unfinished": unfinished_model(project),
        "job": tuning_job(project),
        "unstaffed": not is_staffed(Queue.HEAVY),
        "due_at": tuning.due_at(project) if tuning_of(project).automatic else None,
        "taught": bool(past_projects(project)),
        "serving": serving_model(project),
        "models": listed.select_related("parent__project").order_by("-number")[:_LISTED],
    }


@require_POST
@project_page(Role.LEAD)
def control(request: HttpRequest, member: Member) -> HttpResponse:
    user, project = member.user, member.project
    try:
        match request.POST.get("do"):
            case "start" | "afresh" as how:
                tuning.start_tuning(user, project, afresh=how == "afresh")
            case "cancel":
                tuning.cancel_tuning(user, project)
            case "discard":
                tuning.discard_tuning(user, project)
            case _:
                raise Refused(_("Choose one of: start, afresh, cancel, discard."))
    except tuning.NothingToLearn as reason:
        messages.warning(request, str(reason))
    return redirect("models", project.slug)


@require_POST
@project_page(Role.LEAD)
def serve(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    tuning.serve_model(member.user, member.project, number)
    messages.success(
        request,
        _("Fine-tune {number} serves from now on.").format(number=number)
        if number
        else _("The pretrained encoder serves from now on."),
    )
    return redirect("models", member.project.slug)


@project_page(Role.LEAD)
def download(request: HttpRequest, member: Member, number: int) -> FileResponse:
    stored = tuning.download_model(member.user, member.project, number)
    try:
        return FileResponse(stored.open("rb"), as_attachment=True, filename=f"{member.project.slug}-{number}.zip")
    except FileNotFoundError:
        raise NotFound(_("The file of fine-tune {number} is missing from the server.").format(number=number)) from None


urlpatterns = [
    path("models/", models, name="models"),
    path("models/control/", control, name="models-control"),
    path("models/<int:number>/serve/", serve, name="models-serve"),
    path("models/<int:number>/download/", download, name="models-download"),
]
