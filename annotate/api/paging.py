"""Lists come a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet

USUAL_LIMIT, LARGEST_LIMIT = 100, 500
T = TypeVar("T")
U = TypeVar("U")
Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Page(Generic[T]):
    results: list[T]
    next: int | None  # The cursor of the following page.

    def map(self, change: Callable[[T], U]) -> "Page[U]":
        return Page([change(each) for each in self.results], self.next)


@dataclass(frozen=True)
class Paging:
    cursor: int | None
    limit: int

    def by_id(self, rows: QuerySet[Row], *, newest_first: bool = False) -> Page[Row]:
        """The last page costs what the first does, and rows that come or go meanwhile shift nothing."""
        if self.cursor is not None:
            rows = rows.filter(**{"pk__lt" if newest_first else "pk__gt": self.cursor})
        found = list(rows.order_by("-pk" if newest_first else "pk")[: self.limit + 1])
        return Page(found[: self.limit], found[-2].pk if len(found) > self.limit else None)

    def by_place(self, rows: Sequence[T] | QuerySet[Any, T]) -> Page[T]:
        """For a list that is ranked, or already in memory."""
        start = self.cursor or 0
        found = list(rows[start : start + self.limit + 1])
        return Page(found[: self.limit], start + self.limit if len(found) > self.limit else None)
