"""Sends a stored file, or the part of it that a video player asks for. Django does not read `Range`."""

import re

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from annotate.storage import local_path

_RANGE = re.compile(r"bytes=(?:(\d{1,18})-(\d{0,18})|-(\d{1,18}))", re.ASCII)
# A paused player stops reading, and would keep one of the few threads that answers need. It asks again for the rest.
_MOST_BYTES = 1024**2


def send(request: HttpRequest, file: FieldFile, content_type: str) -> HttpResponseBase:
    headers = {"Accept-Ranges": "bytes", "Cross-Origin-Resource-Policy": "same-origin"}
    path = local_path(file)
    asked = _RANGE.fullmatch(request.headers.get("Range", ""))
    if asked is None:
        return FileResponse(path.open("rb"), content_type=content_type, headers=headers)
    size = path.stat().st_size
    first = max(0, size - int(asked[3])) if asked[3] else int(asked[1])
    last = min(int(asked[2] or size), size - 1, first + _MOST_BYTES - 1)
    if last < first:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    with path.open("rb") as content:
        content.seek(first)
        part = content.read(last + 1 - first)
    return HttpResponse(part, content_type, 206, headers=headers | {"Content-Range": f"bytes {first}-{last}/{size}"})
