"""What the server assumes of the TLS proxy in front of it."""

from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class SilentProxyMiddleware(MiddlewareMixin):
    """A proxy that does not say how it was reached is taken to have used TLS, or every request would loop."""

    def process_request(self, request: HttpRequest) -> None:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
