"""Lists come a page at a time, each with the address of the next."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import Cursor, CursorPagination, LimitOffsetPagination
from rest_framework.request import Request

USUAL_LIMIT, LARGEST_LIMIT = 100, 500
T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Page(Generic[T]):
    results: list[T]
    next: str | None

    def map(self, change: Callable[[T], U]) -> "Page[U]":
        return Page([change(each) for each in self.results], self.next)


class _ById(CursorPagination):
    page_size, max_page_size, page_size_query_param = USUAL_LIMIT, LARGEST_LIMIT, "limit"

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not re.fullmatch("[0-9]{1,18}", str(cursor.position)):
            raise NotFound(self.invalid_cursor_message)
        return cursor


class _ByPlace(LimitOffsetPagination):
    default_limit, max_limit, offset_query_param = USUAL_LIMIT, LARGEST_LIMIT, "cursor"


@dataclass(frozen=True)
class Paging:
    request: Request

    def by_id(self, rows: QuerySet[Any, T], *, newest_first: bool = False) -> Page[T]:
        """The last page costs what the first does, and rows that come or go meanwhile shift nothing."""
        pager = _ById()
        pager.ordering = "-pk" if newest_first else "pk"
        return self._page(pager, rows)

    def by_place(self, rows: Sequence[T] | QuerySet[Any, T]) -> Page[T]:
        """For a list that is ranked, or already in memory."""
        return self._page(_ByPlace(), rows)

    def _page(self, pager: _ById | _ByPlace, rows: Any) -> Page[Any]:
        return Page(pager.paginate_queryset(rows, self.request) or [], pager.get_next_link())
