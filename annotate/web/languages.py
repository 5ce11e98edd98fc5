"""Choosing the interface's language, and the translations that scripts use."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.urls import path
from django.utils import translation
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST
from django.views.i18n import JavaScriptCatalog, set_language


@login_not_required
@cache_control(max_age=3600)
def catalogue(request: HttpRequest, language: str) -> HttpResponseBase:
    """The address names the language, so that a browser may keep the script and still follow a change."""
    if language not in dict(settings.LANGUAGES):
        raise Http404
    with translation.override(language):
        return JavaScriptCatalog.as_view(packages=["annotate"])(request)


urlpatterns = [
    path("language/", login_not_required(require_POST(set_language)), name="set-language"),
    path("language/<slug:language>.js", catalogue, name="javascript-catalog"),
]
