"""Queries that are built once. Django takes ten times as long to build a small query as the database to run it.

A prepared function is called only once, with blanks for its arguments, so it may do nothing with them but filter. An
argument is a number, a string, a time or a saved row, or for `__in` a list or set of numbers or strings. Never None.
A bool alone is passed as it is, and each of its values has a query of its own.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache, wraps
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import FlatValuesListIterable, get_related_populators

Given = ParamSpec("Given")
Row = TypeVar("Row")


def prepared(build: Callable[Given, QuerySet[Any, Row]]) -> Callable[Given, list[Row]]:
    """For a query of rows or a `values_list`, whose arguments are given by position."""

    @cache
    def statement(*switches: bool | None) -> _Statement[Row]:
        blanks: Any = [RawSQL("%s", [_Blank(place)]) if on is None else on for place, on in enumerate(switches)]
        return _Statement(build(*blanks))  # type: ignore[call-arg]

    @wraps(build)
    def rows(*given: Any) -> list[Row]:
        return statement(*[each if isinstance(each, bool) else None for each in given]).run(given)

    return rows  # type: ignore[return-value]


def prepared_first(build: Callable[Given, QuerySet[Any, Row]]) -> Callable[Given, Row | None]:
    """The same for the first row, in the query's own order."""
    rows: Any = prepared(lambda *blanks: build(*blanks)[:1])  # type: ignore[call-arg]

    @wraps(build)
    def first(*given: Any) -> Row | None:
        return next(iter(rows(*given)), None)

    return first  # type: ignore[return-value]


def reread(row: Model, *names: str) -> None:
    """`refresh_from_db`, for fields that are no relations."""
    if (values := _reader(type(row), names)(row)) is None:
        raise type(row).DoesNotExist(f"{row._meta.object_name} {row.pk} has been deleted.")  # type: ignore[attr-defined]
    vars(row).update(zip(names, values, strict=True))


def end_id(model: type[Model], *, last: bool = True) -> int:
    """The table's highest id, or its lowest. 0 if it is empty."""
    return _end_reader(model)(last) or 0


def among(values: Collection[int] | Collection[str]) -> RawSQL:
    """For `__in`, which would otherwise take longer to prepare each value than the database takes to find it."""
    return RawSQL(_marks(values), tuple(values))


@cache
def _reader(model: type[Model], names: tuple[str, ...]) -> Callable[[Model], tuple[Any, ...] | None]:
    return prepared_first(lambda row: model._base_manager.filter(pk=row).values_list(*names))


@cache
def _end_reader(model: type[Model]) -> Callable[[bool], int | None]:
    ids = model._base_manager.values_list("pk", flat=True)
    return prepared_first(lambda last: ids.order_by("-pk" if last else "pk"))


class _Blank(NamedTuple):
    place: int


class _Statement(Generic[Row]):
    def __init__(self, rows: QuerySet[Any, Row]) -> None:
        self._compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self._parameters = self._compiler.as_sql()
        self._sql = sql.replace("%%", "%%%%")
        self._converters = self._compiler.get_converters([column for column, *_ in self._compiler.select])
        self._make = self._maker(rows)

    def run(self, given: Sequence[Any]) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        marks: list[str] = []
        values: list[Any] = []
        for parameter in self._parameters:
            value = given[parameter.place] if isinstance(parameter, _Blank) else parameter
            if isinstance(value, Model):
                value = value.pk
            elif isinstance(value, datetime):
                value = connection.ops.adapt_datetimefield_value(value)
            several = value if isinstance(value, list | set) else [value]
            marks.append(_marks(several))
            values += several
        with connection.cursor() as cursor, connection.wrap_database_errors:
            cursor.execute(self._sql % tuple(marks), values)
            found = cursor.fetchall()
        return list(map(self._make, self._compiler.apply_converters(found, self._converters)))

    def _maker(self, rows: QuerySet[Any, Row]) -> Callable[[list[Any]], Any]:
        if rows.query.selected:
            return (lambda row: row[0]) if rows._iterable_class is FlatValuesListIterable else tuple
        select, layout = self._compiler.select, self._compiler.klass_info
        names = [select[place][0].target.attname for place in layout["select_fields"]]
        joined = get_related_populators(layout, select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

        def instance(row: list[Any]) -> Model:
            made: Model = rows.model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
            for related in joined:
                related.populate(row, made)
            return made

        return instance


def _marks(values: Collection[object]) -> str:
    return ", ".join(["%s"] * len(values)) or "NULL"
