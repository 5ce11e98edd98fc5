"""Writes many rows of plain values. `bulk_create` spends several times as long on its objects as the database takes."""

import gc
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Field, JSONField, Model
from django.db.models.expressions import RawSQL

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def among(values: Collection[int] | Collection[str]) -> RawSQL:
    """For `__in`, which would otherwise take longer to prepare each value than the database takes to find it."""
    return RawSQL(", ".join(["%s"] * len(values)) or "NULL", tuple(values))


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """The garbage collector would go through each batch's rows many times, for a sixth of an import's time."""
    usual = gc.get_threshold()
    if usual[0] >= _OBJECTS_BETWEEN_COLLECTIONS:  # Another thread has set it, and will put it back.
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def insert_rows(model: type[Model], columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
    """Inserts a row for each place in `columns`. Other fields take their value in `shared`, or their default."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    varying = [_field(model, name) for name in columns]
    fixed = [field for field in model._meta.concrete_fields if field not in varying and not field.primary_key]
    constants = tuple(
        field.get_db_prep_save(shared.get(field.name, field.get_default()), connection) for field in fixed
    )
    names = [quote(str(field.column)) for field in varying + fixed]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})",
            [row + constants for row in _rows(model, columns)],
        )


def update_rows(model: type[Model], ids: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> None:
    """Gives the row with each id the values at the same place in `columns`."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(str(_field(model, name).column))} = %s" for name in columns)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE {quote(str(model._meta.pk.column))} = %s",
            [(*row, pk) for row, pk in zip(_rows(model, columns), ids, strict=True)],
        )


def _field(model: type[Model], name: str) -> Field[Any, Any]:
    return next(field for field in model._meta.concrete_fields if field.name == name)


def _rows(model: type[Model], columns: Mapping[str, Sequence[Any]]) -> list[tuple[Any, ...]]:
    connection = connections[DEFAULT_DB_ALIAS]
    prepared = []
    for name, values in columns.items():
        field = _field(model, name)
        # Numbers and strings go to any database as they are.
        adapted = isinstance(field, DateTimeField | JSONField)
        prepared.append([field.get_db_prep_save(value, connection) for value in values] if adapted else values)
    return list(zip(*prepared, strict=True))
