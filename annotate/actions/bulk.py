"""Writes plain values to rows. `save` and `bulk_create` take several times as long as the database does."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, Field, JSONField, Model

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_PAGES_CACHED = 10_000  # Of 4 kB.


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


@contextmanager
def caching_more() -> Iterator[None]:
    """SQLite's usual cache is smaller than the indexes that an import adds to, so each row would cost several reads."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute(f"PRAGMA cache_size={_PAGES_CACHED}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA cache_size={usual}")


def insert_rows(model: type[Model], columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
    """Inserts a row for each place in `columns`. Other fields take their value in `shared`, or their default."""
    if not any(map(len, columns.values())):
        return
    connection = connections[DEFAULT_DB_ALIAS]
    marks, constants = dict.fromkeys(columns, "%s"), []
    for field in model._meta.concrete_fields:
        if field.name not in columns and not field.primary_key:
            value = field.get_db_prep_save(shared.get(field.name, field.get_default()), connection)
            # What needs no quoting is written out, since binding it to every row takes as long as storing the row.
            marks[field.name] = "NULL" if value is None else str(value) if type(value) in (int, bool) else "%s"
            constants += [value] * (marks[field.name] == "%s")
    with connection.cursor() as cursor:
        cursor.executemany(_insertion(model, marks), _rows(model, columns, constants))


def insert_row(row: Model) -> None:
    """Gives it its id, if it has none."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    values = [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields]
    statement = _insertion(type(row), {field.name: "%s" for field in fields})
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"{statement} RETURNING {connection.ops.quote_name(str(meta.pk.column))}", values)
        ((row.pk,),) = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update_row(row: Model, *names: str) -> None:
    model = type(row)
    update_rows(model, [row.pk], {name: [getattr(row, _field(model, name).attname)] for name in names})


def update_rows(model: type[Model], ids: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> None:
    """Gives the row with each id the values at the same place in `columns`."""
    if not ids:
        return
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(str(_field(model, name).column))} = %s" for name in columns)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE {quote(str(model._meta.pk.column))} = %s",
            [(*row, pk) for row, pk in zip(_rows(model, columns), ids, strict=True)],
        )


def _insertion(model: type[Model], marks: Mapping[str, str]) -> str:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    names = ", ".join(quote(str(_field(model, name).column)) for name in marks)
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({', '.join(marks.values())})"


@cache
def _field(model: type[Model], name: str) -> Field[Any, Any]:
    return next(field for field in model._meta.concrete_fields if field.name == name)


def _rows(
    model: type[Model], columns: Mapping[str, Sequence[Any]], constants: Sequence[Any] = ()
) -> list[tuple[Any, ...]]:
    operations = connections[DEFAULT_DB_ALIAS].ops
    prepared = []
    for name, values in columns.items():
        field = _field(model, name)
        if isinstance(field, JSONField):
            prepared.append([None if each is None else operations.adapt_json_value(each, None) for each in values])
        elif isinstance(field, DateTimeField):
            prepared.append(list(map(operations.adapt_datetimefield_value, values)))
        else:  # Numbers and strings go to any database as they are.
            prepared.append(list(values))
    return list(zip(*prepared, *([each] * len(prepared[0]) for each in constants), strict=True))
