"""The settings page on which a lead defines a project's labels."""

from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from annotate.actions.labels import MAX_DESCRIPTION, MAX_LABELS, adopt, set_labels
from annotate.errors import Refused
from annotate.kinds.base import Kind, Label
from annotate.kinds.spellings import COMMAND_KEYS, MAX_CODE, MAX_NAME
from annotate.models import Member, Role
from annotate.web.pages import project_page, show

_EMPTY_ROWS = 4


def _text(title: StrOrPromise, longest: int, size: int) -> forms.CharField:
    widget = forms.TextInput({"size": size, "aria-label": title, "dir": "auto"})
    return forms.CharField(label=title, max_length=longest, required=False, widget=widget)


class LabelForm(forms.Form):
    code = _text(gettext_lazy("Code"), MAX_CODE, 10)
    name = _text(gettext_lazy("Name"), MAX_NAME, 22)
    key = _text(gettext_lazy("Key"), 1, 1)
    description = forms.CharField(
        label=gettext_lazy("Description"),
        max_length=MAX_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 2, "cols": 34, "aria-label": gettext_lazy("Description"), "dir": "auto"}),
    )
    bearing = forms.ChoiceField(
        label=gettext_lazy("Bearing on impact"),
        choices={"": "", "strong": gettext_lazy("strong"), "weak": gettext_lazy("weak"), "none": gettext_lazy("none")},
        required=False,
        widget=forms.Select({"aria-label": gettext_lazy("Bearing on impact")}),
    )
    remove = forms.BooleanField(
        label=gettext_lazy("Remove"), required=False, widget=forms.CheckboxInput({"aria-label": gettext_lazy("Remove")})
    )

    def __init__(self, *args: Any, kind: Kind, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["readonly"] = bool(self.initial)
        wanted = {"description": not kind.types_spans, "bearing": kind.preset_for, "remove": not kind.fixed_labels}
        for name in (name for name, used in wanted.items() if not used):
            del self.fields[name]


@project_page(Role.LEAD)
def labels(request: HttpRequest, member: Member) -> HttpResponse:
    project, kind = member.project, member.project.kind
    extra = 0 if kind.fixed_labels else _EMPTY_ROWS
    factory = forms.formset_factory(LabelForm, extra=extra, max_num=MAX_LABELS, absolute_max=2 * MAX_LABELS)
    preset = kind.presets.get(request.POST.get("preset", ""))
    data = request.POST if request.method == "POST" and not preset else None
    rows = factory(data, initial=project.labels, form_kwargs={"kind": kind})
    refusal = ""
    if preset or rows.is_valid():
        try:
            if preset:
                adopt(member.user, project, preset)
            else:
                kept = [cast(Label, row) for row in rows.cleaned_data if row and not row.get("remove")]
                set_labels(member.user, project, kept)
        except Refused as error:
            refusal = str(error)
        else:
            messages.success(request, _("Saved."))
            return redirect(request.path)
    return show(request, member, "settings/labels.html", rows=rows, refusal=refusal, part="labels", taken=COMMAND_KEYS)


urlpatterns = [path("settings/labels/", labels, name="settings-labels")]
