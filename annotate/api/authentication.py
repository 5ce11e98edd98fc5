"""`Authorization: Token KEY`."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from annotate.actions.tokens import use_token
from annotate.models import ApiToken


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if (token := use_token(key)) is None:
            raise exceptions.AuthenticationFailed(_("This token is not valid."))
        return token.user, token
