"""Every request to time: they come from the URL configuration, and from the forms that the pages hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

import lxml.html
from django.urls import URLPattern, URLResolver, get_resolver, resolve

from annotate.api.routing import operations
from annotate.errors import Refused
from annotate.queries.posts import views_of
from annotate.queries.review import QUEUES
from benchmarks.scale.scene import POST, Scene
from benchmarks.scale.timing import Call, undone

# These would call another server, or end the lead's session.
_LEFT_ALONE = re.compile(r"places/online|label-studio/(pull|push)|sign-out|password/")
_ALSO_SENT = {"overlap", "excluded", "onset", "author", "codes", "next"}  # Optional fields that make for work.


def reading(scene: Scene) -> Iterator[Call]:
    for route, name, query in _readable(scene):
        shown = "?" * bool(query) + "&".join(f"{key}={value}" for key, value in query.items())
        send = partial(scene.send, "GET", _address(scene, route, name), _required(scene, name) | query)
        yield Call(f"GET {_short(route)}{shown}", scene.kind, send)


def writing(scene: Scene) -> Iterator[Call]:
    for operation in operations:
        route, name = f"api/v1/{operation.address}", operation.function.__name__
        if operation.method == "GET" or _LEFT_ALONE.search(route):
            continue
        values, fields = scene.values_for(name), dict(operation.takes().fields.items())
        sent = {key: values[key] for key in fields if key in values and (fields[key].required or key in _ALSO_SENT)}
        sent |= {"slug": "new"} if "slug" in sent else {}
        files = [key for key in fields if key in ("file", "files")]
        send = partial(_send, scene, operation.method, _address(scene, route, name), sent, files)
        yield Call(f"{operation.method} {_short(route)}", scene.kind, send)
    of_studio: list[tuple[str, str, object]] = [
        ("api/tasks/", "", {"project": scene.values["project"], "data": POST}),
        ("api/projects/<int:number>/import", "studio-import", [POST]),
        ("api/tasks/<int:task_id>/annotations/", "", {"result": []}),
        ("api/predictions/", "", {"task": scene.values["task"], "result": []}),
    ]
    for route, name, body in of_studio:
        yield Call(f"POST {_short(route)}", scene.kind, partial(scene.send, "POST", _address(scene, route, name), body))
    yield from {call.name: call for call in _forms(scene)}.values()


def _send(scene: Scene, method: str, address: str, sent: dict[str, Any], files: list[str], form: bool = False) -> None:
    scene.send(method, address, sent | {key: scene.file() for key in files}, form=form or bool(files))


def _readable(scene: Scene) -> Iterator[tuple[str, str, dict[str, str]]]:
    views = [{"view": view} for view, _ in views_of(scene.project)]
    variants: dict[str, list[dict[str, str]]] = {
        "posts": [{"words": "xylophone"}, {"label": scene.project.codes[-1]}, *views],
        "review": [{"queue": queue} for queue in QUEUES],
        "review-item": [{"queue": "waiting"}, {"queue": "doubted"}],
        "download_map": [{"form": "csv"}],
        "get_map_cells": [{"text": "xylophone"}],
    }
    for route, pattern in _ROUTES:
        view = getattr(pattern.callback, "view_class", None)
        by_method = getattr(view, "by_method", None)
        if route.startswith("api/^") or _LEFT_ALONE.search(route):
            continue
        if by_method is None:
            name = pattern.name or ""
        elif "GET" in by_method and route.startswith("api/v1/"):  # Some also answer outside v1.
            name = by_method["GET"].function.__name__
        else:
            continue
        for query in [{}, *variants.get(name, [])]:
            yield route, name, query


def _required(scene: Scene, name: str) -> dict[str, Any]:
    operation = next((each for each in operations if each.function.__name__ == name), None)
    keys = [key for key, field in operation.takes().fields.items() if field.required] if operation else []
    keys += {"studio-tasks": ["project"], "places-search": ["q"], "ruling": ["event", "name", "label"]}.get(name, [])
    keys += ["format"] * name.startswith("export-")
    return {key: scene.values[key] for key in keys}


def _forms(scene: Scene) -> Iterator[Call]:
    """Each is sent as its page fills it in, with each of its buttons."""
    for route, name, query in _readable(scene):
        if route.startswith("api/") or re.search("download|csv|json|posts/", route):
            continue
        address = _address(scene, route, name)
        with suppress(Refused), undone():
            if page := scene.send("GET", address, _required(scene, name) | query):
                for form in lxml.html.fromstring(page).forms:
                    yield from _submissions(scene, address, form)


def _submissions(scene: Scene, address: str, form: Any) -> Iterator[Call]:
    if form.method != "POST":
        return
    for button in form.xpath(".//button[not(@type='button')]"):
        target = urljoin(address, button.get("formaction") or form.get("action") or "")
        found = resolve(urlsplit(target).path)
        if _LEFT_ALONE.search(target) or found.url_name == "label-studio":
            continue
        values = scene.values_for(found.url_name or "")
        sent: dict[str, Any] = {}
        for key, value in form.form_values():
            sent.setdefault(key, []).append(value)
        for key in form.xpath(".//input[@required or @name='author'][not(@value)][not(@type='file')]/@name"):
            sent[key] = values.get(key, "1")
        pressed = {button.get("name"): button.get("value", "")} if button.get("name") else {}
        said = [value if key == "do" else key for key, value in pressed.items()] or sent.get("do", [])
        files = form.xpath(".//input[@type='file']/@name")
        send = partial(_send, scene, "POST", target, sent | pressed, files, form=True)
        yield Call(" ".join(["POST", _short(found.route), *said]), scene.kind, send)


def _patterns(patterns: list[Any], prefix: str = "") -> Iterator[tuple[str, URLPattern]]:
    for each in patterns:
        route = prefix + str(each.pattern)
        yield from _patterns(each.url_patterns, route) if isinstance(each, URLResolver) else [(route, each)]


_ROUTES = list(_patterns(get_resolver().url_patterns))  # Loading them also fills `operations`.


def _address(scene: Scene, route: str, name: str) -> str:
    values = scene.values_for(name)
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], 1)), route)


def _short(route: str) -> str:
    return "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route.replace("projects/<slug:slug>/", "…/"))
