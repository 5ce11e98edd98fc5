"""Accounts, and the one-time links into them."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotate.actions.logbook import log
from annotate.actions.secrets import digest, new_secret
from annotate.errors import Forbidden, NotFound, Refused
from annotate.models import ApiToken, Deed, Member, Project, Role, SignInLink
from annotate.queries.access import OPERATOR, Actor, projects_led

LINK_LIFE = timedelta(hours=24)


@transaction.atomic
def ensure_user(username: str, *, administrator: bool = False) -> User:
    """For the operator. A new user has no password. A new administrator leads the projects that nobody leads."""
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        try:
            User._meta.get_field("username").clean(username, None)
        except ValidationError as error:
            raise Refused(
                _("“{username}” cannot be a user name. {cause}").format(username=username, cause=error.messages[0])
            ) from None
        user = User.objects.create_user(username)
    if administrator and not user.is_superuser:
        user.is_superuser = True
        user.save(update_fields=["is_superuser"])
        log(OPERATOR, Deed.ROLE, None, gettext_noop("{name} is an administrator").format(name=user.username))
        led = Member.objects.filter(role=Role.LEAD, active=True).values("project")
        for project in Project.objects.exclude(pk__in=led):
            Member.objects.update_or_create(project=project, user=user, defaults={"role": Role.LEAD, "active": True})
    return user


def administrators() -> list[User]:
    """For the operator. An installation with none is given one, with no password."""
    if found := list(User.objects.filter(is_superuser=True, is_active=True).order_by("pk")):
        return found
    # Anyone with an invitation may have called themselves "admin".
    name = "admin"
    while User.objects.filter(username__iexact=name).exists():
        name += "_"
    return [ensure_user(name, administrator=True)]


@transaction.atomic
def make_sign_in_link(actor: Actor, user: User) -> str:
    """The secret of a link that works once, and replaces the user's earlier links."""
    if actor is not OPERATOR:
        _check_may_reset(actor, user)
    secret, stored = new_secret()
    log(actor, Deed.ACCESS, None, gettext_noop("A sign-in link for {name}").format(name=user.username))
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(
        user=user, digest=stored, expires_at=timezone.now() + LINK_LIFE, made_by=None if actor is OPERATOR else actor
    )
    return secret


def find_sign_in_link(secret: str) -> SignInLink:
    link = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now(), user__is_active=True).first()
    if link is None:
        raise NotFound(_("This link has been used or has expired. Ask for a new one."))
    if link.made_by:
        # The user may have joined another project, or its maker left this one, since the link was made.
        _check_may_reset(link.made_by, link.user)
    return link


@transaction.atomic
def use_sign_in_link(secret: str, new_password: str | None = None) -> User:
    """Spends the link. A new password also ends the user's sessions and API tokens."""
    link = find_sign_in_link(secret)
    if not SignInLink.objects.filter(pk=link.pk).delete()[0]:
        raise NotFound(_("This link has just been used."))
    if new_password is not None:
        link.user.set_password(new_password)
        link.user.save(update_fields=["password"])
        ApiToken.objects.filter(user=link.user).delete()
    return link.user


def _check_may_reset(lead: User, user: User) -> None:
    """Whoever holds the link holds the account, so the account must open nothing that the lead cannot."""
    places = user.memberships.filter(active=True)
    beyond = places.exclude(project__in=projects_led(lead))
    if user.is_superuser or not places.exists() or beyond.exists() or places.filter(role=Role.LEAD).exists():
        raise Forbidden(
            _(
                "You cannot reset the password of a lead, or of someone in a project that you do not lead. "
                "The server's operator can: crisismark sign_in_link {name}"
            ).format(name=user.username)
        )
