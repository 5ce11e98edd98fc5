"""API tokens. One can do whatever its user can."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.logbook import log
from annotate.actions.secrets import digest, new_secret
from annotate.errors import Forbidden, NotFound, Refused
from annotate.models import ApiToken, Deed
from annotate.models.people import LONGEST_TOKEN_NAME
from annotate.queries.access import OPERATOR, Actor
from annotate.queries.prepared import prepared_first

MOST_TOKENS = 100
USE_NOTED_EVERY = timedelta(minutes=10)


def tokens_of(actor: Actor, user: User) -> QuerySet[ApiToken]:
    if actor is not OPERATOR and actor != user:
        raise Forbidden(_("Only the server's operator can reach someone else's tokens."))
    return ApiToken.objects.filter(user=user).order_by("pk")


@transaction.atomic
def create_token(actor: Actor, user: User, name: str = "") -> str:
    """Its key, which is never known again."""
    name = " ".join(name.split())
    if len(name) > LONGEST_TOKEN_NAME or not name.isprintable():
        raise Refused(_("A token's name is up to {most} printable characters.").format(most=LONGEST_TOKEN_NAME))
    if actor is not OPERATOR and tokens_of(actor, user).count() >= MOST_TOKENS:
        raise Refused(_("You have {most} tokens. Revoke one first.").format(most=MOST_TOKENS))
    key, stored = new_secret()
    token = ApiToken.objects.create(user=user, digest=stored, name=name)
    log(actor, Deed.ACCESS, None, gettext_noop("{what} of {name} is made").format(what=token, name=user.username))
    return key


@transaction.atomic
def revoke_token(actor: Actor, user: User, token_id: int) -> None:
    token = tokens_of(actor, user).filter(pk=token_id).first()
    if token is None:
        raise NotFound(_("{name} has no token {token_id}.").format(name=user.username, token_id=token_id))
    log(actor, Deed.ACCESS, None, gettext_noop("{what} of {name} is revoked").format(what=token, name=user.username))
    token.delete()


def use_token(key: str) -> ApiToken | None:
    """None if it opens nothing. Its use is noted only now and then, so that reading seldom costs a write."""
    token = _token_with(digest(key))
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > USE_NOTED_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


@prepared_first
def _token_with(stored: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.select_related("user").filter(digest=stored, user__is_active=True)
