"""Browsing, searching and filtering a project's posts."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.models import Member, Project, Role
from annotate.queries.posts import matching, page_of, views_of
from annotate.web.pages import project_page, show

COUNTED_UP_TO = 1000


class FilterForm(forms.Form):
    words = forms.CharField(
        label=gettext_lazy("Words"),
        required=False,
        max_length=200,
        widget=forms.SearchInput({"placeholder": gettext_lazy("Words, or a post's id"), "dir": "auto"}),
    )
    after = forms.IntegerField(label=gettext_lazy("After"), required=False, min_value=1, max_value=2**63 - 1)
    before = forms.IntegerField(label=gettext_lazy("Before"), required=False, min_value=1, max_value=2**63 - 1)
    source = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1, widget=forms.HiddenInput)

    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        if project.kind.by_author:
            self.fields["words"].widget.attrs["placeholder"] = _("A pseudonym")
        self.fields["view"] = forms.ChoiceField(required=False, choices=[("", _("Any state")), *views_of(project)])
        labels = [("", _("Any label")), *((label["code"], label["name"]) for label in project.labels)]
        self.fields["label"] = forms.ChoiceField(required=False, choices=labels)
        self.fields["event"] = forms.ModelChoiceField(project.events.all(), required=False, empty_label=_("Any event"))


@project_page(Role.REVIEWER)
def posts(request: HttpRequest, member: Member) -> HttpResponse:
    form = FilterForm(member.project, request.GET)
    if not form.is_valid():
        return show(request, member, "posts/list.html", form=form)
    filters = dict(form.cleaned_data)
    after, before = filters.pop("after"), filters.pop("before")
    items = matching(member.project, **filters)
    filtered = any(filters.values())
    found = page_of(items, after, before)
    if not (found.has_earlier or found.has_later):
        count = len(found.items)
    else:
        count = items[: COUNTED_UP_TO + 1].count() if filtered else member.project.item_count
    return show(
        request,
        member,
        "posts/list.html",
        form=form,
        found=found,
        count=min(count, COUNTED_UP_TO) if filtered else count,
        more=filtered and count > COUNTED_UP_TO,
    )


urlpatterns = [path("posts/", posts, name="posts")]
