"""The settings page on which a lead chooses which posts a project is given."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.sifting import AWAITED, THRESHOLD, draft_sieve, set_sieve
from annotate.models import Member, Project, Role
from annotate.queries.access import feeds_for
from annotate.queries.sifting import labels_learned, sieve_of, sifting_kinds, yield_of
from annotate.web.pages import posted, project_page, refusals_on, show
from annotate.web.setting_forms import PercentField


class SieveForm(forms.Form):
    codes = forms.MultipleChoiceField(
        label=gettext_lazy("Labels that pass"), required=False, widget=forms.CheckboxSelectMultiple
    )
    by_model = forms.BooleanField(
        label=gettext_lazy("Also pass posts that nobody has decided, on the model’s score"),
        required=False,
        help_text=gettext_lazy("A decision always overrules the model."),
    )
    awaited = forms.IntegerField(
        label=gettext_lazy("But only once the model has learned this many labels"),
        required=False,
        min_value=0,
        max_value=10_000,
        help_text=gettext_lazy("An untaught model guesses. Until then, posts pass only as people decide them."),
    )
    threshold = PercentField(
        label=gettext_lazy("Threshold"), help_text=gettext_lazy("Lower misses fewer posts; higher wastes less work.")
    )

    def __init__(self, data: Any, source: Project, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        if source.kind.fixed_labels:
            del self.fields["codes"]
        else:
            self.fields["codes"].choices = source.label_names.items()  # type: ignore[attr-defined]


@project_page(Role.LEAD)
def sieve(request: HttpRequest, member: Member) -> HttpResponse:
    project, present = member.project, sieve_of(member.project)
    if "stop" in request.POST:
        set_sieve(member.user, project, None)
        messages.success(request, _("Saved. Nothing is held back any more."))
        return redirect(request.path)
    sources = list(feeds_for(member.user, sifting_kinds()).exclude(pk=project.pk))
    slug = request.GET.get("source", present.source.slug if present else "")
    source = next((each for each in sources if each.slug == slug), None)
    form, counted = None, present
    if source:
        if present and present.source == source:
            initial = {name: getattr(present, name) for name in SieveForm.base_fields}
            initial["by_model"] = present.by_model or present.awaited > 0
        else:
            bearing = [label["code"] for label in source.labels if label.get("bearing") == "strong"]
            initial, counted = {"codes": bearing, "threshold": THRESHOLD, "by_model": True, "awaited": AWAITED}, None
        form = SieveForm(posted(request), source, initial)
        if form.is_valid():
            with refusals_on(form):
                rules = {"codes": (), **form.cleaned_data}
                awaited = rules.pop("awaited") or 0
                awaited = awaited if rules["by_model"] and labels_learned(source) < awaited else 0
                rules["by_model"] &= not awaited
                counted = draft_sieve(project, source, **rules)
                if "count" not in request.POST:
                    set_sieve(member.user, project, source, awaited=awaited, **rules)
                    messages.success(
                        request, _("Saved. The project follows {source} from now on.").format(source=source)
                    )
                    return redirect(request.path)
    context = {"present": present, "sources": sources, "source": source, "form": form}
    return show(request, member, "settings/sieve.html", part="sieve", counts=counted and yield_of(counted), **context)


urlpatterns = [path("settings/sifting/", sieve, name="settings-sieve")]
