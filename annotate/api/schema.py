"""The OpenAPI schema. Only a process that is asked for it loads this."""

import inspect
import threading
from functools import cache
from importlib.metadata import version
from types import NoneType
from typing import Any, cast

from django.http.response import HttpResponseBase
from django.urls import include, path
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.settings import patched_settings
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.fields import JSONField
from rest_framework.parsers import JSONParser, MultiPartParser

from annotate.api.routing import Endpoint, Operation, operations, patterns
from annotate.api.shapes import Field, Part, assemble, field_for

_ERROR = OpenApiResponse(assemble("Error", {"detail": Part(str)}), "The request was refused, and `detail` says why.")
_GENERATING = threading.Lock()  # The settings are patched for the whole process.
_SETTINGS = {
    "TITLE": "Crisismark",
    "DESCRIPTION": "Everything that the pages can do. A list gives `results`, and in `next` the address of more.",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "AUTHENTICATION_WHITELIST": ["annotate.api.authentication.TokenAuthentication"],
}


class _Token(OpenApiAuthenticationExtension):
    target_class = "annotate.api.authentication.TokenAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token KEY`"}


class _OperationSchema(AutoSchema):
    @property
    def _operation(self) -> Operation:
        return cast(Endpoint, self.view).by_method[self.method]

    def get_operation_id(self) -> str:
        return self._operation.function.__name__

    def get_description(self) -> str:  # type: ignore[override]
        return inspect.getdoc(self._operation.function) or ""

    def get_tags(self) -> list[str]:
        return [self._operation.function.__module__.rpartition(".")[2]]

    def get_extensions(self) -> dict[str, Any]:
        role = self._operation.role
        return {} if role is None else {"x-least-role": role.name.lower()}

    def get_override_parameters(self) -> list[Any]:
        operation = self._operation
        in_address = [
            OpenApiParameter(name, self._map_serializer_field(field, "request"), "path")
            for name, field in operation.in_address().fields.items()
        ]
        return in_address if operation.has_body or not operation.takes.parts else [*in_address, operation.takes]

    def get_request_serializer(self) -> Any:
        return self._operation.takes if self._operation.takes.parts else None

    def map_parsers(self) -> list[str]:
        return [(MultiPartParser if self._operation.takes_files else JSONParser).media_type]

    def get_response_serializers(self) -> Any:
        reply, status = self._operation.reply, self._operation.status
        if reply is NoneType:
            done: dict[Any, Any] = {204: OpenApiResponse(description="Done.")}
        elif isinstance(reply, type) and issubclass(reply, HttpResponseBase):
            done = {
                ("2XX", "application/octet-stream"): OpenApiResponse(OpenApiTypes.BINARY, "The file, of its own type.")
            }
        else:
            done = {status: OpenApiResponse(field_for(reply), "Done.")}
        return done | {"4XX": _ERROR, "503": _ERROR}

    def _map_serializer_field(self, field: Field, direction: Any, bypass_extensions: bool = False) -> Any:
        """The library writes any JSON as “one of anything or null”, which null fails by being both."""
        mapped = super()._map_serializer_field(field, direction, bypass_extensions)
        if isinstance(field, JSONField):
            del mapped["oneOf"]
        return mapped

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False


class _Generator(SchemaGenerator):
    def create_view(self, *args: Any) -> Any:
        view = super().create_view(*args)
        view.schema = _OperationSchema()
        return view


@cache
def document() -> dict[str, Any]:
    modules = {inspect.getmodule(operation.function) for operation in operations}
    tags = [{"name": each.__name__.rpartition(".")[2], "description": each.__doc__} for each in modules if each]
    about = {"VERSION": version("crisismark"), "TAGS": sorted(tags, key=lambda tag: str(tag["name"]))}
    with _GENERATING, patched_settings(_SETTINGS | about):
        found = _Generator(patterns=[path("api/v1/", include(patterns(operations)))]).get_schema(public=True)
    for name, component in found["components"]["schemas"].items():
        if name.endswith("Request"):
            component["additionalProperties"] = False
    return found
