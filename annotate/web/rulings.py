"""The page on which a lead settles a name's label across an event."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.rulings import preview, rule, withdraw
from annotate.errors import NotFound, Refused
from annotate.models import Job, Member, Project, Role
from annotate.queries.names import usual_labels
from annotate.web.pages import project_page, show


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=1000)
    label = forms.CharField(label=gettext_lazy("Label"), required=False)
    withdraw = forms.IntegerField(label=gettext_lazy("Withdraw"), required=False)

    def __init__(self, project: Project, *args: Any) -> None:
        super().__init__(*args)
        self.fields["event"] = forms.ModelChoiceField(project.events.all())


@project_page(Role.LEAD)
def ruling(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = NameForm(project, request.GET.dict() | request.POST.dict())
    if not form.is_valid():
        raise NotFound(_("Choose a name, in one of this project's events, from the Agreement page or from a dispute."))
    event, name, label = (form.cleaned_data[field] for field in ("event", "name", "label"))
    history = list(project.rulings.filter(event=event, name=name).select_related("made_by__user").order_by("-pk"))

    if request.method == "POST":
        if form.cleaned_data["withdraw"] is None:
            rule(member.user, project, event, name, label)
            messages.success(request, _("The ruling is made. You can undo it here at any time."))
        elif chosen := next((each for each in history if each.pk == form.cleaned_data["withdraw"]), None):
            withdraw(member.user, chosen)
            messages.success(request, _("The ruling is undone."))
        else:
            raise Refused(_("There is no such ruling on this name."))
        return redirect(f"{request.path}?{urlencode({'event': event.pk, 'name': name})}")

    in_force = next((each for each in history if each.withdrawn_at is None), None)
    usual = usual_labels(project, event.pk, name)
    choices = sorted(project.codes, key=lambda code: -usual.get(code, 0))
    label = label or (in_force.label if in_force else choices[0])
    jobs = project.jobs.filter(name="ruling", key__in=[str(each.pk) for each in history])
    return show(
        request,
        member,
        "review/ruling.html",
        event=event,
        name=name,
        label=label,
        choices=[(code, usual.get(code, 0)) for code in choices],
        in_force=in_force,
        earlier=[each for each in history if each.withdrawn_at],
        job=jobs.exclude(state=Job.State.DONE).first(),
        preview=None if in_force and in_force.label == label else preview(member.user, project, event, name, label),
    )
