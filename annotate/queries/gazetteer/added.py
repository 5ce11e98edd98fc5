"""A project's own places, in the main database."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models.expressions import RawSQL

from annotate.models import PlaceName, Project, ProjectPlace
from annotate.queries.gazetteer.index import PAST_LAST_LETTER, Hit
from learning.links.place import Place, Point, point_of

_PROMINENT = 0.4  # A town of 10,000.
_TOP_SHELF = -1
_MOST_HITS = 120  # From each of up to four reads.
_COLUMNS = ("key", "form", "place_id", "place__type", "place__prominence", "place__lat", "place__lon")


def shelf_of(place: Place) -> int:
    """Prominent places share one shelf. The others have one for each degree of latitude and longitude."""
    return _TOP_SHELF if place["prominence"] >= _PROMINENT else _cell(point_of(place))


def _cell(point: Point) -> int:
    return int(point[0] + 90) * 360 + int(point[1] + 180) % 360


class Added:
    """An `Index`. There may be millions of places, so it reads in an index's order and stops early."""

    def __init__(self, project: Project) -> None:
        self._project_id = project.pk

    def named(self, keys: Collection[str], near: Sequence[Point]) -> list[Hit]:
        # A name has hundreds of slips, and the ORM takes longer to prepare a list of them than the database to look.
        listed = RawSQL(", ".join(["%s"] * len(keys)), [key.encode() for key in keys])
        return self._hits("key", near, key__in=listed) if keys else []

    def starting(self, prefix: str, near: Sequence[Point]) -> list[Hit]:
        return self._hits("key", near, key__gte=prefix.encode(), key__lt=(prefix + PAST_LAST_LETTER).encode())

    def sounding(self, sound: str, near: Sequence[Point]) -> list[Hit]:
        return self._hits("shelf", near, sound=sound.encode())

    def places(self, numbers: Collection[int]) -> dict[int, Place]:
        return dict(ProjectPlace.objects.filter(pk__in=numbers).values_list("pk", "snapshot"))

    def _hits(self, order: str, near: Sequence[Point], **condition: Any) -> list[Hit]:
        names = PlaceName.objects.filter(project=self._project_id, **condition).values_list(*_COLUMNS)
        rows = list(names.order_by(order, "pk")[:_MOST_HITS])
        if len(rows) == _MOST_HITS:  # There are more, of which the prominent and the near matter most.
            steps = (-1, 0, 1)
            own = {_cell(point) for point in near}
            around = {_cell((lat + up, lon + on)) for lat, lon in near for up in steps for on in steps} - own
            for shelves in filter(None, [{_TOP_SHELF}, own, around]):
                rows += names.filter(shelf__in=shelves).order_by(*dict.fromkeys(["shelf", order, "pk"]))[:_MOST_HITS]
        return [Hit(bytes(key).decode(), *others) for key, *others in rows]
