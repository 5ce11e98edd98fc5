"""Asks a large import to let go of the database."""

from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

from annotate.actions.knocking import knock


class KnockingMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if request.method not in ("GET", "HEAD"):
            knock()
