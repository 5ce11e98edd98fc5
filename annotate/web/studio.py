"""Working with Label Studio: pulling and pushing, the project's number for its SDK, and the model as its backend."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy

from annotate.actions.studio_backend import close_backend, open_backend
from annotate.actions.studio_transfers import start_pull, start_push
from annotate.formats.studio_dialect import result_type
from annotate.models import Member, Role
from annotate.queries.studio_projects import backend_path, last_transfer, link_of, number_of
from annotate.web.pages import project_page, public_address, refusals_on, show


class TransferForm(forms.Form):
    number = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=2**31,
        label=gettext_lazy("Its project’s number"),
        help_text=gettext_lazy(
            "It is in the address of that project’s page. Left empty: the last used, or a new one for a push."
        ),
    )
    event = forms.CharField(
        required=False,
        max_length=200,
        label=gettext_lazy("Event for pulled posts"),
        help_text=gettext_lazy("By default, the project’s only one."),
    )
    undecided = forms.BooleanField(required=False, label=gettext_lazy("Push only the posts that are not yet decided"))
    identified = forms.BooleanField(
        required=False, label=gettext_lazy("Push handles, authors, positions and every other field")
    )


@project_page(Role.LEAD)
def studio(request: HttpRequest, member: Member) -> HttpResponse:
    project, asked, token = member.project, request.POST.get("do"), ""
    form = TransferForm(request.POST if asked in ("pull", "push") else None)
    if asked == "token":
        token = open_backend(member.user, project)
    elif asked == "revoke":
        close_backend(member.user, project)
        return redirect("label-studio", project.slug)
    elif form.is_valid():
        sent = form.cleaned_data
        with refusals_on(form):
            if asked == "pull":
                start_pull(member, sent["number"], sent["event"])
            else:
                start_push(member, sent["number"], identified=sent["identified"], undecided=sent["undecided"])
            return redirect("label-studio", project.slug)
    return show(
        request,
        member,
        "studio/transfer.html" if "HX-Request" in request.headers else "studio/studio.html",
        supported=bool(result_type(project.kind)),
        partner=settings.STUDIO_URL if settings.STUDIO_TOKEN and member.user.is_superuser else "",
        form=form,
        job=last_transfer(project),
        server=public_address(request, "/").rstrip("/"),
        number=number_of(project),
        backend=public_address(request, backend_path(project)),
        has_token=bool(link_of(project).backend_digest),
        token=token,
    )


urlpatterns = [path("export/label-studio/", studio, name="label-studio")]
