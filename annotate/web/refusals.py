"""Refuses oversized requests, and shows a refusal that no page caught."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE
from annotate.queries.access import may_create

_FORM_BYTES = 2_500_000


class BodyLimitMiddleware(MiddlewareMixin):
    """Django limits everything but uploads, and writes those to disk before any view can object."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH") or ""
        if request.content_type != "multipart/form-data" or not length.isdecimal() or int(length) <= _FORM_BYTES:
            return None
        if request.path.startswith("/api/v1/") and not request.user.is_authenticated:
            return None  # The API checks a token's role, and then the size, before it reads anything.
        if not request.user.is_authenticated or not may_create(request.user):
            return render(request, "refused.html", {"reason": _("Sign in as a lead to upload a file.")}, status=413)
        if int(length) > MAX_FILE_BYTES + _FORM_BYTES:
            return render(request, "refused.html", {"reason": TOO_LARGE}, status=413)
        return None


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            return render(request, "refused.html", {"reason": str(error)}, status=error.status)
        return None
