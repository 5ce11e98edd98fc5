"""The scripts' translations. The address changes whenever they do, so a browser fetches them once."""

import functools
import hashlib

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

_A_YEAR = 365 * 24 * 3600


@login_not_required
@require_safe
@cache_control(public=True, immutable=True, max_age=_A_YEAR)
def script(request: HttpRequest, language: str) -> HttpResponse:
    if language not in dict(settings.LANGUAGES):
        raise Http404
    return HttpResponse(_script(language, *settings.LOCALE_PATHS), content_type="text/javascript; charset=utf-8")


def address() -> str:
    """Of the active language's."""
    language = translation.get_supported_language_variant(translation.get_language())
    version = hashlib.sha256(_script(language, *settings.LOCALE_PATHS)).hexdigest()[:12]
    return f"{reverse('catalogue', args=[language])}?{version}"


@functools.cache
def _script(language: str, *folders: object) -> bytes:
    """Django reads `folders` from its settings. They are here to key the cache."""
    with translation.override(language):
        return JavaScriptCatalog().get(HttpRequest()).content


urlpatterns = [path("catalogue/<str:language>.js", script, name="catalogue")]
