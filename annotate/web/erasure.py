"""Erasing an author. A handle is posted, so that no address, log or history holds it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.erasure import erase_author
from annotate.errors import Refused
from annotate.models import Member, Role
from annotate.queries.erasure import find_author
from annotate.web.pages import posted, project_page, show


class AuthorForm(forms.Form):
    author = forms.CharField(
        label=gettext_lazy("Author"),
        required=False,
        help_text=gettext_lazy("Their id or handle as the imported file has it, or their pseudonym."),
    )
    post = forms.CharField(required=False, label=gettext_lazy("Or the id of one of their posts"))


@project_page(Role.LEAD)
def erasure(request: HttpRequest, member: Member) -> HttpResponse:
    form, context = AuthorForm(posted(request)), {}
    if form.is_valid():
        try:
            context = _proceed(request, member, form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return show(request, member, "exports/erasure.html", form=AuthorForm() if "outcome" in context else form, **context)


def _proceed(request: HttpRequest, member: Member, who: dict[str, Any]) -> dict[str, Any]:
    found = find_author(member.user, member.project, **who)
    if "erase" not in request.POST:
        return {
            "found": found,
            "projects": len(found.projects()),
            "releases": len(found.releases(found.surroundings())),
        }
    ticked = [event.name for event in found.posts_by_event if str(event.pk) in request.POST.getlist("event")]
    if found.posts and not ticked:
        raise Refused(_("No event was ticked, so nothing was erased."))
    events = ticked if len(ticked) < len(found.posts_by_event) else []
    return {"outcome": erase_author(member.user, member.project, events=events, **who)}


urlpatterns = [path("export/erasure/", erasure, name="erasure")]
