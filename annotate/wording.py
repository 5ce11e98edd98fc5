"""Django's translation functions, for `kinds` and `formats`, which also run where Django is not set up."""

from collections.abc import Callable

from django.apps import apps
from django.utils import translation
from django.utils.functional import lazy
from django_stubs_ext import StrOrPromise


def gettext(message: str) -> str:
    return translation.gettext(message) if apps.ready else message


def ngettext(singular: str, plural: str, number: int) -> str:
    if apps.ready:
        return translation.ngettext(singular, plural, number)
    return singular if number == 1 else plural


gettext_lazy: Callable[[str], StrOrPromise] = lazy(gettext, str)
