"""Your account and its tokens."""

from typing import Annotated, TypedDict

from django.contrib.auth.models import User

from annotate.actions import tokens
from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.models import ApiToken
from annotate.models.people import LONGEST_TOKEN_NAME
from annotate.queries.access import may_create

expose(ApiToken, "id name created_at last_used_at")


class Account(TypedDict):
    username: str
    administrator: bool
    may_create: bool


class NewToken(TypedDict):
    key: str


@route("GET", "account/")
def get_account(user: User) -> Account:
    """Whose token this is, and whether they may start events and projects."""
    return {"username": user.username, "administrator": user.is_superuser, "may_create": may_create(user)}


@route("GET", "account/tokens/")
def list_tokens(user: User, paging: Paging) -> Page[ApiToken]:
    """Your tokens. The last use is noted to within ten minutes."""
    return paging.by_id(tokens.tokens_of(user, user))


@route("POST", "account/tokens/", status=201)
def create_token(user: User, name: Annotated[str, Rules(max_length=LONGEST_TOKEN_NAME)] = "") -> NewToken:
    """Makes a token. Its key is given only now."""
    return {"key": tokens.create_token(user, user, name)}


@route("DELETE", "account/tokens/<int:token_id>/")
def revoke_token(user: User, token_id: Id) -> None:
    """Ends a token at once."""
    tokens.revoke_token(user, user, token_id)
