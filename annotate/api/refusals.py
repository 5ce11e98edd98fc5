"""Gives every API error the same shape: `{"detail": "the reason"}`."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotate.errors import Refused


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=error.status)
    if isinstance(error, ValidationError):
        return Response({"detail": " ".join(_faults(error.detail, ""))}, status=400)
    if isinstance(error, Http404):  # Django's own words name a table.
        return Response({"detail": "There is nothing at this address."}, status=404)
    if isinstance(error, SuspiciousOperation):  # One of Django's own limits, such as on the number of files.
        return Response({"detail": str(error)}, status=400)
    return exception_handler(error, context)


@csrf_exempt
@login_not_required
def no_route(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "The API has no such route. Each ends in “/”, and /api/v1/ lists them."}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The server failed. Its operator can find the cause in its log."}, status=500)
    return defaults.server_error(request)


def _faults(detail: object, prefix: str) -> Iterator[str]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _faults(inner, prefix if name == "non_field_errors" else f"{prefix}{name}: ")
    elif isinstance(detail, list):
        for inner in detail:
            yield from _faults(inner, prefix)
    else:
        yield f"{prefix}{detail}"
