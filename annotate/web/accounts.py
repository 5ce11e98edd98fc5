"""Signing in, joining by invitation, and passwords. There is no other way to get an account."""

from typing import Any

from axes.utils import reset as lift_lockout
from django import forms
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.actions.accounts import find_sign_in_link, use_sign_in_link
from annotate.actions.logbook import log
from annotate.actions.people import accept_invitation, find_invitation
from annotate.models import Deed
from annotate.web.pages import posted, signed_in

# Set by the operator's link, whose user may have forgotten their password or never had one.
_MAY_SET_PASSWORD = "may_set_password"


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Names are unique whatever their case, and phones capitalise the first letter."""
        typed = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed

    def clean(self) -> dict[str, Any]:
        try:
            cleaned = super().clean()
        except forms.ValidationError:
            # A name that nobody has is often a password typed in the wrong box.
            if user := User.objects.filter(username=self.cleaned_data["username"]).first():
                log(user, Deed.FAILED_SIGN_IN, None)
            raise
        if self.user_cache:
            log(self.user_cache, Deed.SIGN_IN, None, gettext_noop("With a password"))
        return cleaned

    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": gettext_lazy("That name and password do not match.")
    }


@login_not_required
@never_cache
@require_http_methods(["GET", "POST"])
def one_time(request: HttpRequest, secret: str) -> HttpResponse:
    link = find_sign_in_link(secret)
    if link.made_by is None:
        _enter(request, use_sign_in_link(secret))
        request.session[_MAY_SET_PASSWORD] = True
        return redirect("home")
    # A lead's link travels by chat, whose previews would spend it: only choosing the password does.
    form = SetPasswordForm(link.user, posted(request))
    if form.is_valid():
        _enter(request, use_sign_in_link(secret, form.cleaned_data["new_password1"]))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form, "account": link.user})


@login_not_required
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    rows = find_invitation(secret)
    known = request.user.is_authenticated
    form: Any = forms.Form(posted(request)) if known else UserCreationForm(posted(request))
    if form.is_valid():
        member, *others = accept_invitation(secret, signed_in(request) if known else form.save(commit=False))
        if not known:
            _enter(request, member.user)
        return redirect("home") if member.is_responder or others else redirect("project", member.project.slug)
    return render(request, "accounts/join.html", {"form": form, "rows": rows})


def password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    vouched_for = request.session.get(_MAY_SET_PASSWORD) or not user.has_usable_password()
    form = (SetPasswordForm if vouched_for else PasswordChangeForm)(user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(_MAY_SET_PASSWORD, None)
        messages.success(request, _("Your password is saved."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form, "account": user})


def _enter(request: HttpRequest, user: User) -> None:
    lift_lockout(username=user.username.casefold())
    log(user, Deed.SIGN_IN, None, gettext_noop("By a link"))
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


urlpatterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("once/<str:secret>/", one_time, name="one-time"),
    path("join/<str:secret>/", join, name="join"),
    path("password/", password, name="password"),
]
