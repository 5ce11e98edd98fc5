"""Every table as it stood at one moment, read while others go on writing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import Model

_PAGE = 2000
# Made again by a migration or a worker, or true only of the processes and browsers that were running.
_PASSING = {
    "auth.permission",
    "contenttypes.contenttype",
    "sessions.session",
    "annotate.change",
    "annotate.worker",
    "annotate.backendrequest",
    "annotate.signatures",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """Not `transaction.atomic`, which on SQLite would keep every writer out."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def lasting_models(apps: Apps) -> dict[str, type[Model]]:
    models = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    return {label: model for label, model in models.items() if label not in _PASSING and not model._meta.proxy}


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def pages_of(model: type[Model]) -> Iterator[list[tuple[Any, ...]]]:
    """Its rows, in the order of `columns_of`."""
    key = model._meta.pk.attname
    rows = model._base_manager.order_by(key).values_list(*columns_of(model))
    page = list(rows[:_PAGE])
    while page:
        yield page
        page = list(rows.filter(**{f"{key}__gt": page[-1][columns_of(model).index(key)]})[:_PAGE])
