"""Reads request bodies within limits, which Django REST framework's own parsers do not apply."""

from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser, MultiPartParser

from annotate.formats.limits import MAX_FILE_BYTES, TOO_LARGE

MAX_BODY = 2_500_000


class BoundedJSONParser(JSONParser):
    limit = MAX_BODY

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(self.limit + 1)
        if len(body) > self.limit:
            raise ParseError(_("A request may hold at most {limit:,} bytes.").format(limit=self.limit))
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise ParseError(_("The body is not valid JSON: {error}").format(error=error)) from None


class BoundedUploadParser(MultiPartParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        if parser_context and int(parser_context["request"].META["CONTENT_LENGTH"]) > MAX_FILE_BYTES + MAX_BODY:
            raise ParseError(TOO_LARGE)
        return super().parse(stream, media_type, parser_context)
