"""The web process: pages and the API on a thread pool, websockets on the event loop."""

import gc
import os
from typing import Any

from a2wsgi import WSGIMiddleware
from channels.routing import ProtocolTypeRouter
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotate.site.settings")
_pages: Any = get_wsgi_application()

from annotate.live.routing import websockets  # noqa: E402  (models load only after Django is set up)

# What is loaded by now lasts as long as the process, so no request need wait for the collector to go through it.
gc.freeze()

# A fixed pool keeps its database connections, where Django's own ASGI handler opens one for each request.
application = ProtocolTypeRouter({"http": WSGIMiddleware(_pages, workers=12), "websocket": websockets})
