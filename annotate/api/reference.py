"""The schema, and the page that is drawn from it. Neither holds anything of the server's data."""

import json
from collections.abc import Iterator
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_safe

Json = dict[str, Any]
_FORMATS = {"binary": "file", "date-time": "ISO time", "date": "ISO date"}
_BOUNDS = {"minimum": "from", "maximum": "to", "maxLength": "longest", "maxItems": "most", "default": "usually"}


def _document() -> Json:
    return import_string("annotate.api.schema.document")()


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_document())


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    document = _document()
    shapes = document["components"]["schemas"]
    areas = {tag["name"]: {**tag, "operations": []} for tag in document["tags"]}
    for address, methods in document["paths"].items():
        for method, operation in methods.items():
            shown = {"method": method.upper(), "address": address, **_operation(operation, shapes)}
            areas[operation["tags"][0]]["operations"].append(shown)
    bodies = {f"{each['operationId'].title().replace('_', '')}Request" for each in _operations(document)}
    listed = {name: list(_fields(shape)) for name, shape in shapes.items() if name not in bodies}
    return render(request, "api/reference.html", {"areas": areas.values(), "shapes": listed})


def _operations(document: Json) -> Iterator[Json]:
    return (operation for methods in document["paths"].values() for operation in methods.values())


def _operation(operation: Json, shapes: Json) -> Json:
    query = [each for each in operation.get("parameters", []) if each["in"] == "query"]
    fields = [_field(each["name"], each | each["schema"], each.get("required", False)) for each in query]
    sent_as = "Query"
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        sent_as, fields = media_type, list(_fields(shapes[_type(body["schema"])[1]]))
    status, reply = next(iter(operation["responses"].items()))
    return {
        "id": operation["operationId"],
        "about": operation.get("description", ""),
        "role": operation.get("x-least-role", ""),
        "sent_as": sent_as,
        "fields": fields,
        "status": status,
        "replies": [_type(content["schema"]) for content in reply.get("content", {}).values()],
    }


def _fields(shape: Json) -> Iterator[Json]:
    for name, part in shape.get("properties", {}).items():
        yield _field(name, part, name in shape.get("required", ()))


def _field(name: str, part: Json, required: bool) -> Json:
    bounds = [
        f"{word} {json.dumps(part[key])}" for key, word in _BOUNDS.items() if part.get(key) not in (None, "", 2**63 - 1)
    ]
    notes = ", ".join(["optional"] * (not required) + bounds)
    return {"name": name, "type": _type(part), "notes": notes, "about": part.get("description", "").partition("* `")[0]}


def _type(part: Json) -> tuple[str, str, str]:
    """Words, the name of the shape that follows them if any, and more words."""
    if "$ref" in part:
        return "", part["$ref"].rpartition("/")[2], ""
    choices = part.get("oneOf") or part.get("allOf") or []
    types = part["type"] if isinstance(part.get("type"), list) else [part.get("type", "any JSON")]
    null = " or null" * ("null" in types or {"type": "null"} in choices)
    inner = choices[0] if choices else part.get("items") or part.get("additionalProperties")
    if inner:
        before, shape, after = _type(inner)
        return {"array": "list of ", "object": "map of "}.get(types[0], "") + before, shape, after + null
    if "enum" in part:
        return " | ".join(f'"{value}"' for value in part["enum"] if value is not None), "", null
    return _FORMATS.get(part.get("format", ""), types[0]), "", null
