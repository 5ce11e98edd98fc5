"""The lead's Media page."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotate.actions import captions, media_uploads
from annotate.errors import Refused
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.jobs.worker import is_staffed
from annotate.models import Job, Member, Project, Queue, Role
from annotate.queries.captions import media_settings
from annotate.queries.media_status import media_status
from annotate.web.pages import posted, project_page, refusals_on, show

_UPLOADS_LISTED = 10


class MediaForm(forms.Form):
    distressing = forms.BooleanField(
        required=False,
        label=gettext_lazy("They may be distressing"),
        help_text=gettext_lazy("Each post’s pictures and clips are blurred until the annotator reveals them."),
    )
    captioning = forms.BooleanField(
        required=False,
        label=gettext_lazy("Caption them"),
        help_text=gettext_lazy("The classifier reads the captions with the post’s text."),
    )
    model = forms.CharField(
        label=gettext_lazy("Model"),
        max_length=500,
        help_text=gettext_lazy(
            "A vision-language model’s hub name or folder, such as llava-hf/llava-1.5-7b-hf on a GPU. "
            "Only an administrator can change it."
        ),
    )
    prompt = forms.CharField(
        label=gettext_lazy("Prompt"),
        max_length=4000,
        widget=forms.Textarea({"rows": 2}),
        help_text=gettext_lazy("With another model or prompt, every caption is written again."),
    )
    explaining = forms.BooleanField(
        required=False,
        label=gettext_lazy("Also ask for an explanation"),
        help_text=gettext_lazy("It takes twice as long, and the classifier reads it too."),
    )
    explanation_prompt = forms.CharField(
        label=gettext_lazy("Explanation prompt"), max_length=4000, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, member: Member, data: QueryDict | None) -> None:
        chosen = media_settings(member.project)
        super().__init__(data, initial={name: getattr(chosen, name) for name in self.base_fields})
        self.fields["model"].disabled = not member.user.is_superuser
        if not member.project.kind.reads_captions:
            self.fields = {"distressing": self.fields["distressing"]}


@project_page(Role.LEAD)
def media(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "GET" and request.headers.get("HX-Request"):
        return show(request, member, "media/status.html", **_status(member.project))
    form = MediaForm(member, posted(request))
    if form.is_valid():
        with refusals_on(form):
            captions.configure_media(member.user, member.project, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("media", member.project.slug)
    limit = {"limit": MAX_FILE_BYTES, "too_large": TOO_LARGE, "most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    return show(request, member, "media/page.html", form=form, **limit, **_status(member.project))


@require_POST
@project_page(Role.LEAD)
def upload(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        media_uploads.receive(member.user, member.project, request.FILES.getlist("files"))
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("media", member.project.slug)


def _status(project: Project) -> dict[str, Any]:
    unfinished = project.jobs.filter(name__in=[captions.JOB, media_uploads.JOB]).exclude(state=Job.State.DONE)
    jobs = {job.key: job for job in unfinished}
    uploads = project.media_uploads.order_by("-pk")[:_UPLOADS_LISTED]
    return {
        "status": media_status(project),
        "captioning": jobs.get(""),
        "uploads": [(each, jobs.get(str(each.pk))) for each in uploads],
        "unstaffed": bool(jobs) and not is_staffed(Queue.HEAVY),
    }


urlpatterns = [
    path("media/", media, name="media"),
    path("media/upload/", upload, name="media-upload"),
]
