"""`Authorization: Token KEY`."""

from django.contrib.auth.models import User
from rest_framework import authentication, exceptions

from annotate.actions.secrets import digest
from annotate.models import ApiToken


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = ApiToken.objects.select_related("user").filter(digest=digest(key), user__is_active=True).first()
        if token is None:
            raise exceptions.AuthenticationFailed("This token is not valid.")
        return token.user, token
