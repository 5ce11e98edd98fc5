"""A project's members and invitations."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from django.views.decorators.http import require_POST

from annotate.actions import people as actions
from annotate.actions.accounts import make_sign_in_link
from annotate.actions.trust import resume
from annotate.errors import Refused
from annotate.models import Member, Role
from annotate.queries.access import open_invitations
from annotate.retelling import retold
from annotate.web.pages import posted, project_page, public_address, show


class InvitationForm(forms.Form):
    role = forms.TypedChoiceField(
        label=gettext_lazy("Role"),
        choices=Role.choices,
        coerce=lambda number: Role(int(number)),
        initial=Role.ANNOTATOR,
        help_text=gettext_lazy("A responder sees the event’s map, and labels nothing."),
    )
    uses = forms.IntegerField(
        label=gettext_lazy("How many people"), min_value=1, max_value=actions.MOST_USES, initial=1
    )


# A role, and whether it is an expert's.
_POSITIONS = {
    gettext_noop("responder"): (Role.RESPONDER, False),
    gettext_noop("annotator"): (Role.ANNOTATOR, False),
    gettext_noop("reviewer"): (Role.REVIEWER, False),
    gettext_noop("expert"): (Role.REVIEWER, True),
    gettext_noop("lead"): (Role.LEAD, False),
}


@project_page(Role.LEAD)
def people(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(posted(request))
    if not form.is_valid():
        return _list(request, member, form)
    secret = actions.invite(member.user, member.project, **form.cleaned_data)
    link = public_address(request, reverse("join", args=[secret]))
    return _list(request, member, form, link, _("Send this invitation. It works for a week, and is shown only now."))


@require_POST
@project_page(Role.LEAD)
def withdraw(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    actions.withdraw_invitation(member.user, member.project, invitation_id)
    return redirect("people", member.project.slug)


@require_POST
@project_page(Role.LEAD)
def change(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, pk=member_id)
    action = request.POST.get("action", "")
    try:
        if action == "reset":
            link = public_address(request, reverse("one-time", args=[make_sign_in_link(member.user, other.user)]))
            return _list(
                request,
                member,
                InvitationForm(),
                link,
                _("Send this to {other}. It works once, for a day, and is shown only now.").format(other=other),
            )
        messages.success(request, _apply(member, other, action))
    except Refused as refusal:
        messages.error(request, str(refusal))
    member.refresh_from_db()
    return redirect("people", member.project.slug) if member.active and member.is_lead else redirect("home")


def _apply(lead: Member, other: Member, action: str) -> str:
    match action:
        case "remove":
            actions.remove_member(lead.user, other)
            return _("{other} is removed. Their answers are kept.").format(other=other)
        case "exclude":
            actions.set_excluded(lead.user, other, True)
            return _("The answers of {other} no longer count. Decisions and the model are following.").format(
                other=other
            )
        case "include":
            actions.set_excluded(lead.user, other, False)
            return _("The answers of {other} count again. Decisions and the model are following.").format(other=other)
        case "resume":
            resume(lead.user, other)
            return _("{other} can label again, with a fresh trust score.").format(other=other)
        case _ if action in _POSITIONS:
            role, expert = _POSITIONS[action]
            actions.set_role(lead.user, lead.project, other.user, role, expert=expert)
            return _("The role of {other} is now {role}.").format(other=other, role=retold(action))
    raise Refused(_("“{action}” is not something that can be done to a member.").format(action=action))


def _list(request: HttpRequest, member: Member, form: InvitationForm, link: str = "", note: str = "") -> HttpResponse:
    project = member.project
    return show(
        request,
        member,
        "people/list.html",
        form=form,
        link=link,
        note=note,
        positions=list(_POSITIONS),
        members=project.members.select_related("user").order_by("-active", "-role", "user__username"),
        invitations=open_invitations(project),
    )


urlpatterns = [
    path("people/", people, name="people"),
    path("people/<int:member_id>/", change, name="change-member"),
    path("people/invitations/<int:invitation_id>/withdraw/", withdraw, name="withdraw-invitation"),
]
