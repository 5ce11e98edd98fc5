"""The websocket addresses."""

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.urls import re_path

from annotate.live.sockets import ProjectSocket

# Every address reaches the socket, which turns away one that names no project of the user's.
websockets = AuthMiddlewareStack(URLRouter([re_path(r"^(?:live/)?(?P<slug>.*?)/?$", ProjectSocket.as_asgi())]))
