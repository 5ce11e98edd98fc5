"""Runs the web server with its workers."""

import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import getpid

import uvicorn
from django.conf import settings

from annotate.errors import Refused
from annotate.models import Queue

_RESTART_PAUSE = 2
_STOP_GRACE = 5


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise Refused(f"Cannot listen on {host} port {port} ({error}). Choose another with --port.") from None
    # Listening beyond loopback is the operator's choice to be reached by this machine's other names.
    if host not in settings.ALLOWED_HOSTS and not settings.PUBLIC_URL:
        settings.ALLOWED_HOSTS.append("*")
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"


def serve(listener: socket.socket, queues: list[str] = Queue.values) -> None:
    """Serves until it is interrupted."""
    config = uvicorn.Config(
        "annotate.site.asgi:application",
        lifespan="off",
        log_level="warning",
        server_header=False,
        ws_max_size=1024,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_STOP_GRACE,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _workers(queues), suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


@contextmanager
def _workers(queues: list[str]) -> Iterator[None]:
    """Keeps one worker alive for each queue. Should this process be killed, they notice and stop."""
    stopping = threading.Event()

    def keep_alive(queue: str) -> None:
        command = [sys.executable, sys.argv[0], "worker", "--queue", queue, "--parent", str(getpid())]
        while not stopping.is_set():
            worker = subprocess.Popen(command, stdin=subprocess.DEVNULL)
            while not stopping.wait(_RESTART_PAUSE) and worker.poll() is None:
                pass
            worker.terminate()
            try:
                worker.wait(_STOP_GRACE)
            except subprocess.TimeoutExpired:
                worker.kill()

    keepers = [threading.Thread(target=keep_alive, args=[queue]) for queue in queues]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()
