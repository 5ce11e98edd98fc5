"""The account page: a person's API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.actions.tokens import create_token, revoke_token, tokens_of
from annotate.models.people import LONGEST_TOKEN_NAME
from annotate.web.pages import posted, refusals_on, signed_in


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        max_length=LONGEST_TOKEN_NAME,
        help_text=gettext_lazy("What will use it, such as: nightly import."),
    )


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, form, key = signed_in(request), TokenForm(posted(request)), ""
    if form.is_valid():
        with refusals_on(form):
            key, form = create_token(user, user, form.cleaned_data["name"]), TokenForm()
    return render(request, "accounts/account.html", {"form": form, "key": key, "tokens": tokens_of(user, user)})


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(signed_in(request), signed_in(request), token_id)
    messages.success(request, _("The token is revoked."))
    return redirect("account")


urlpatterns = [
    path("account/", account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", revoke, name="revoke-token"),
]
