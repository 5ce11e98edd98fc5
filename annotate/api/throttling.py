"""Stops a script that has run away. The framework's own throttle copies a user's whole history at every request."""

import time
from typing import Any

from django.conf import settings
from django.core.cache import cache
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle


class PerMinute(BaseThrottle):
    """Each web process counts for itself."""

    def allow_request(self, request: Request, view: Any) -> bool:
        key = f"requests-{request.user.pk}-{time.time() // 60:.0f}"
        count = cache.get(key, 0) + 1
        cache.set(key, count, 60)
        return count <= settings.API_REQUESTS_A_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60
