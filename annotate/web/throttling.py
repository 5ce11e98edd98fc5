"""Tells django-axes whose account a sign-in is aimed at."""

from collections.abc import Mapping

from django.http import HttpRequest


def name_tried(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Case-folded, so that other spellings of a name buy no more guesses."""
    return ((credentials or request.POST).get("username") or "").casefold()
