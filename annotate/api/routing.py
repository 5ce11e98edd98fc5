"""`route` makes an operation of the API out of a typed function. `routes/people.py` is a plain example."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import NoneType
from typing import Annotated, Any, NotRequired, TypeVar, cast, get_args

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils.cache import add_never_cache_headers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.api.paging import LARGEST_LIMIT, USUAL_LIMIT, Paging
from annotate.api.parsing import BoundedJSONParser, BoundedUploadParser
from annotate.api.shapes import Field, Part, Rules, Shape, assemble, field_for, hints_of
from annotate.models import Role
from annotate.queries.access import membership

Function = TypeVar("Function", bound=Callable[..., Any])
_PAGING = {
    "cursor": Part(Annotated[str, Rules(max_length=100, help_text="As in the last page's `next`.")], {"default": ""}),
    "limit": Part(Annotated[int, Rules(min_value=1, max_value=LARGEST_LIMIT)], {"default": USUAL_LIMIT}),
}
_SUPPLIED = {"member", "user", "request", "paging", "return"}


@dataclass(frozen=True)
class Operation:
    function: Callable[..., Any]
    method: str
    address: str
    role: Role | None
    status: int
    gives: Any
    name: str
    unversioned: bool

    @cached_property
    def hints(self) -> dict[str, Any]:
        return hints_of(self.function)

    @property
    def reply(self) -> Any:
        return self.gives or self.hints["return"]

    @cached_property
    def writer(self) -> Field:
        """Shared by every request, since writing a reply changes nothing in it."""
        return field_for(self.reply)

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")

    @cached_property
    def in_address(self) -> type[Shape]:
        names = [name for name in re.findall(r":(\w+)>", self.address) if name != "slug"]
        return assemble("Address", {name: Part(self.hints[name]) for name in names})

    @cached_property
    def takes(self) -> type[Shape]:
        """The body, or the query of a method that has none."""
        parts = dict(_PAGING) if "paging" in self.hints else {}
        for name, parameter in inspect.signature(self.function).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                changes = hints_of(get_args(self.hints[name])[0])
                parts |= {field: Part(NotRequired[hint]) for field, hint in changes.items()}
            elif name not in _SUPPLIED and name not in self.in_address.parts:
                default = {} if parameter.default is parameter.empty else {"default": parameter.default}
                parts[name] = Part(self.hints[name], default)
        return assemble(self.function.__name__.title().replace("_", ""), parts)

    @cached_property
    def takes_files(self) -> bool:
        return any(UploadedFile in (part.hint, *get_args(part.hint)) for part in self.takes.parts.values())

    def answer(self, request: Request, slug: str = "", **address: Any) -> HttpResponseBase:
        user = cast(User, request.user)
        # The role comes first, so that nothing is read of an upload which its sender may not make.
        who = membership(user, slug, self.role) if self.role is not None else user
        named = self.in_address(data=address)
        if not named.is_valid():
            raise Http404
        sent = self.takes(
            data=request.data if self.has_body else request.query_params, context={"lenient": self.unversioned}
        )
        sent.is_valid(raise_exception=True)
        given = {**named.validated_data, **sent.validated_data}
        if "paging" in self.hints:
            del given["cursor"], given["limit"]
            given["paging"] = Paging(request)
        if "request" in self.hints:
            given["request"] = request
        result = self.function(who, **given)
        if isinstance(result, HttpResponseBase):
            return result
        if self.reply is NoneType:
            return Response(status=204)
        return Response(result if self.gives else self.writer.to_representation(result), self.status)


operations: list[Operation] = []


def route(
    method: str,
    address: str,
    role: Role | None = None,
    *,
    status: int = 200,
    gives: Any = None,
    name: str = "",
    unversioned: bool = False,
) -> Callable[[Function], Function]:
    """With a `role`, the address is within a project, and the function is first given the member; otherwise the user.

    Its other parameters come from the address, and from the body or query. A function that returns JSON ready made
    describes it by `gives`. An `unversioned` route also answers outside `v1/`, and ignores unknown fields.
    """

    def register(function: Function) -> Function:
        within = f"projects/<slug:slug>/{address}" if role is not None else address
        called = f"api-{name or function.__name__.replace('_', '-')}"
        operations.append(Operation(function, method, within, role, status, gives, called, unversioned))
        return function

    return register


class Endpoint(APIView):
    """The operations at one address."""

    by_method: Mapping[str, Operation] = {}

    def get_parsers(self) -> list[Any]:
        uploads = any(operation.takes_files for operation in self.by_method.values())
        return [BoundedUploadParser() if uploads else BoundedJSONParser()]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each operation has one sort of reply, whatever is asked for."""
        return super().perform_content_negotiation(request, force=True)

    def answer(self, request: Request, **address: Any) -> HttpResponseBase:
        response = self.by_method["GET" if request.method == "HEAD" else str(request.method)].answer(request, **address)
        add_never_cache_headers(response)
        return response


def patterns(chosen: list[Operation]) -> list[URLPattern]:
    """An address has the name of its first operation."""
    by_address: dict[str, list[Operation]] = {}
    for operation in chosen:
        by_address.setdefault(operation.address, []).append(operation)
    found = []
    for address, own in by_address.items():
        handlers = {each.method.lower(): Endpoint.answer for each in own}
        view: Any = type("Endpoint", (Endpoint,), {"by_method": {each.method: each for each in own}, **handlers})
        found.append(path(address, view.as_view(), name=own[0].name))
    return found
