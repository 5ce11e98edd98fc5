"""A stand-in for Nominatim on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.places import nominatim_result


class Asked(NamedTuple):
    path: str
    query: dict
    headers: dict
    at: float


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.server.asked.append(Asked(address.path, dict(parse_qsl(address.query)), dict(self.headers), time.time()))
        with suppress(ConnectionError):
            self.server.reply(self)

    def log_message(self, *arguments):
        pass


def replying(body, status=200, **headers):
    def reply(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    return reply


def stalling(handler):
    handler.server.ended.wait()


def dripping(handler):
    """Never silent for long enough to time a read out."""
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
    while not handler.server.ended.wait(0.05):
        handler.wfile.write(b"z")


@contextmanager
def stand_in():
    """Set its `reply`; read its `asked`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.reply, server.ended = [], replying([nominatim_result()]), threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()
