"""Makes serializers from type hints, so that a signature checks a request, writes the reply and is their schema.

A dataclass, named tuple or typed dict shows all its fields. A database row shows only those that `expose` names.
"""

import math
from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import cache, partial
from inspect import isfunction
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Union, get_args, get_origin, get_type_hints

from django.core.files.uploadedfile import UploadedFile
from django.db import models
from rest_framework import serializers

from annotate.api.paging import Page

Field = serializers.Field[Any, Any, Any, Any]


class Rules:
    """In `Annotated`: arguments for the serializer's field, such as `max_length` or `help_text`."""

    def __init__(self, **options: Any) -> None:
        self.options = options


Id = Annotated[int, Rules(min_value=1, max_value=2**63 - 1)]
Name = Annotated[str, Rules(min_length=1, allow_blank=False, max_length=200)]
Share = Annotated[float, Rules(min_value=0, max_value=1)]


class Part(NamedTuple):
    hint: Any
    options: Mapping[str, Any] = {}  # For its field.
    read: Callable[[Any], Any] | None = None  # Gets it from the whole, where it is no attribute.


class Shape(serializers.Serializer[Any]):
    parts: Mapping[str, Part]

    def get_fields(self) -> dict[str, Field]:
        fields = {}
        for name, part in self.parts.items():
            fields[name] = field = field_for(part.hint, **part.options)
            if part.read:
                field.get_attribute = part.read  # type: ignore[method-assign,assignment]
        return fields

    def to_internal_value(self, data: Any) -> Any:
        """A misspelt filter or setting would otherwise be passed over in silence."""
        checked = isinstance(data, Mapping) and not self.context.get("lenient")
        if checked and (unknown := data.keys() - self.parts.keys()):
            raise serializers.ValidationError({min(unknown)[:100]: "There is no such field."})
        return super().to_internal_value(data)


class _Finite(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


class _Moment(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        """A time with no zone is the event's, not the server's."""
        return value


_PLAIN: dict[Any, Callable[..., Field]] = {
    bool: serializers.BooleanField,
    int: serializers.IntegerField,
    float: _Finite,
    str: partial(serializers.CharField, allow_blank=True),
    datetime: _Moment,
    date: serializers.DateField,
    UploadedFile: serializers.FileField,
    Any: partial(serializers.JSONField, allow_null=True),
}
_COLUMNS = {
    models.BooleanField: bool,
    models.IntegerField: int,
    models.ForeignKey: int,
    models.FloatField: float,
    models.DateTimeField: datetime,
    models.JSONField: Any,
    models.CharField: str,
    models.TextField: str,
}
_exposed: dict[type, type[Shape]] = {}


def field_for(hint: Any, **options: Any) -> Field:
    """`Annotated` adds either `Rules`, or a `shape` to use in place of the usual one."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        base, *added = inner
        options = {
            name: one for each in added if isinstance(each, Rules) for name, one in each.options.items()
        } | options
        return field_for(base, **options) if isinstance(added[0], Rules) else added[0](**options)
    if origin is NotRequired:
        return field_for(inner[0], **options | {"required": False})
    if origin in (Union, UnionType):
        others = [each for each in inner if each is not NoneType]
        return field_for(others[0] if len(others) == 1 else Any, **options | {"allow_null": True})
    if origin is Literal:
        return serializers.ChoiceField(inner, **options)
    if origin in (dict, Mapping):
        return serializers.DictField(child=field_for(inner[1]), **options)
    if origin not in (None, Page):
        return serializers.ListField(child=field_for(inner[0] if len(set(inner) - {...}) == 1 else Any), **options)
    return (_PLAIN.get(hint) or shape_for(hint))(**options)


@cache
def shape_for(hint: Any) -> type[Shape]:
    if hint in _exposed:
        return _exposed[hint]
    if get_origin(hint) is Page:
        (row,) = get_args(hint)
        parts = {"results": Part(list[row]), "next": Part(str | None)}  # type: ignore[valid-type]
        return assemble(f"{type(field_for(row)).__name__}Page", parts)
    if issubclass(hint, models.Model):
        raise TypeError(f"Say with `expose` which fields of {hint.__name__} may leave the server.")
    return assemble(hint.__name__, {name: Part(part) for name, part in hints_of(hint).items()})


def assemble(title: str, parts: Mapping[str, Part]) -> type[Shape]:
    return type(title, (Shape,), {"parts": parts})


def shape(title: str, source: type, names: str, /, **others: Any) -> type[Shape]:
    """The fields and properties in `names`. Each other is a dotted path, a typed function, or an attribute's hint."""
    parts = {name: Part(_hint_at(source, name)) for name in names.split()}
    for name, given in others.items():
        if isinstance(given, str):
            parts[name] = Part(_hint_at(source, given), {"source": given})
        else:
            parts[name] = Part(hints_of(given)["return"], read=given) if isfunction(given) else Part(given)
    return assemble(title, parts)


def expose(source: type, names: str, /, *, called: str = "", **others: Any) -> None:
    """Sets the `shape` that `source` has wherever a hint names it."""
    _exposed[source] = shape(called or source.__name__, source, names, **others)


def hints_of(source: Any) -> dict[str, Any]:
    return get_type_hints(source, include_extras=True)


def _hint_at(source: Any, path: str) -> Any:
    name, _, rest = path.partition(".")
    if isinstance(found := getattr(source, name, None), property):
        return hints_of(found.fget)["return"]
    if not issubclass(source, models.Model):
        return _hint_at(hints_of(source)[name], rest) if rest else hints_of(source)[name]
    column: Any = source._meta.get_field(name)
    if rest:
        hint = _hint_at(column.related_model, rest)
    elif column.choices:
        hint = Literal[tuple(value for value, _ in column.choices)]
    else:
        hint = next(plain for sort, plain in _COLUMNS.items() if isinstance(column, sort))
    return hint | None if column.null else hint
