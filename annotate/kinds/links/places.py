"""Checks a place that a client sends."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any, TypeGuard

import regex
from django.utils.text import format_lazy
from django_stubs_ext import StrOrPromise

from annotate.errors import Refused
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.links.place import RUNGS, Place, make_place
from learning.wording import gettext_noop

PIN = "pin"
PINS = gettext_noop("Dropped pins")
# For a place that a decision adds to the gazetteer, by its source: the name and format of the source that it joins.
HOMES = {PIN: (PINS, gettext_noop("Pins")), "osm": (gettext_noop("Found online"), gettext_noop("Nominatim results"))}
_SOURCES = ("geonames", "osm", "imported", "own", PIN)
_REQUIRED = ("name", "type", "lat", "lon", "source")
# No database stores a null character in JSON, and half of a surrogate pair cannot be encoded.
_UNSTORABLE = regex.compile(r"[\x00\p{Cs}]")


def is_text(value: object, longest: int) -> TypeGuard[str]:
    return isinstance(value, str) and len(value) <= longest and not _UNSTORABLE.search(value)


def _is_number(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


def _is_box(box: Any) -> bool:
    if not isinstance(box, list) or len(box) != 4:
        return False
    return (
        all(_is_number(edge, -most, most) for edge, most in zip(box, (180, 90) * 2, strict=True)) and box[1] <= box[3]
    )


def _is_parts(parts: Any) -> bool:
    return isinstance(parts, dict) and len(parts) <= 20 and all(is_text(x, 500) for x in [*parts, *parts.values()])


def _is_serial(value: Any) -> bool:
    return value is None or (type(value) is int and abs(value) < 2**63)


_FIELDS: Mapping[str, tuple[Callable[[Any], bool], StrOrPromise]] = {
    "id": (lambda id: is_text(id, 60) and bool(id), gettext_lazy("text of 1 to 60 characters")),
    "name": (lambda name: is_text(name, 500) and bool(name.strip()), gettext_lazy("text of 1 to 500 characters")),
    "address": (lambda address: is_text(address, 2000), gettext_lazy("text of at most 2,000 characters")),
    "type": (
        lambda code: isinstance(code, str) and code in RUNGS,
        format_lazy(gettext_lazy("one of {rungs}"), rungs=", ".join(RUNGS)),
    ),
    "lat": (lambda lat: _is_number(lat, -90, 90), gettext_lazy("a number from -90 to 90")),
    "lon": (lambda lon: _is_number(lon, -180, 180), gettext_lazy("a number from -180 to 180")),
    "bbox": (lambda box: box is None or _is_box(box), gettext_lazy("null, or [west, south, east, north] in degrees")),
    "country_code": (lambda code: is_text(code, 3), gettext_lazy("a country's code, or empty")),
    "region": (lambda code: is_text(code, 20), gettext_lazy("a region's code, or empty")),
    "parts": (_is_parts, gettext_lazy("an object of names")),
    "prominence": (lambda share: _is_number(share, 0, 1), gettext_lazy("a number from 0 to 1")),
    "osm_type": (lambda kind: kind in (None, "node", "way", "relation"), gettext_lazy("null, node, way or relation")),
    "osm_id": (_is_serial, gettext_lazy("null or a whole number")),
    "geonames_id": (_is_serial, gettext_lazy("null or a whole number")),
    "source": (
        lambda source: source in _SOURCES,
        format_lazy(gettext_lazy("one of {sources}"), sources=", ".join(_SOURCES)),
    ),
}


def check_place(sent: object) -> Place:
    """The place with every field and no other."""
    if not isinstance(sent, dict):
        raise Refused(_("A place is an object, as search gives it."))
    pinned = sent.get("source") == PIN
    wanted = _REQUIRED if pinned else ("id", *_REQUIRED)
    if lacking := [name for name in wanted if name not in sent]:
        raise Refused(_("The place lacks: {lacking}.").format(lacking=", ".join(lacking)))
    known = {name: sent[name] for name in (_REQUIRED if pinned else _FIELDS) if name in sent}
    for name, value in known.items():
        fits, shape = _FIELDS[name]
        if not fits(value):
            raise Refused(_("A place's “{name}” must be {shape}.").format(name=name, shape=shape))
    return _pin(known) if pinned else make_place(**known)


def _pin(sent: Mapping[str, Any]) -> Place:
    """A pin joins the gazetteer, so its sender chooses neither its id nor anything else that search would trust."""
    name, lat, lon = " ".join(sent["name"].split()), round(float(sent["lat"]), 6), round(float(sent["lon"]), 6)
    digest = hashlib.blake2b(f"{name}|{sent['type']}|{lat}|{lon}".encode(), digest_size=8).hexdigest()
    return make_place(id=f"{PIN}:{digest}", name=name, type=sent["type"], lat=lat, lon=lon, source=PIN)
