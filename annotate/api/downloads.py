"""Replies that are files."""

from collections.abc import Iterable

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from annotate.errors import NotFound


def streamed(content: Iterable[bytes], name: str, media_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(content, media_type, headers={"Content-Disposition": disposition})


def stored(file: FieldFile, name: str) -> FileResponse:
    try:
        return FileResponse(file.open("rb"), as_attachment=True, filename=name)
    except FileNotFoundError:
        raise NotFound(_("{name} is missing from the server.").format(name=name)) from None
