"""Marks, which say what a post puts on a map, and the packed blocks in which they are stored."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from learning.links.place import RUNGS

POSTS_A_BLOCK = 1024
OWN = "OWN"  # The type of a post's own position.
TYPES = (OWN, *RUNGS)  # Blocks hold positions in this, so only add to its end.
NO_TIME, NO_SCORE = -(2**31), -1.0


class Source(IntEnum):
    GOLD = 0
    MODEL = 1  # Silver, or a suggestion.
    UNLABELLED = 2


class Shape(IntEnum):
    POINT = 0
    AREA = 1  # Too large to stand for a point.
    NAME = 2  # Mentioned, and not linked.


class Spot(NamedTuple):
    """A named place."""

    name: str
    type: str
    lat: float | None = None
    lon: float | None = None
    box: tuple[float, ...] | None = None


Labels = tuple[tuple[str, int], ...]  # Each category's code, and its `Source`.


class Mark(NamedTuple):
    post: int
    minute: int  # Since 1970.
    x: int  # On `mercator`'s grid.
    y: int
    shape: int
    type: int  # In `TYPES`.
    place_source: int
    score: float
    score_source: int
    spot: Spot | None
    labels: Labels


# The last two are positions in the block's legend.
_COLUMNS = ["<i8", "<i4", "<i4", "<i4", "u1", "u1", "u1", "<f4", "u1", "<i4", "<i4"]
ROW = np.dtype(list(zip(Mark._fields, _COLUMNS, strict=True)))


class Block(NamedTuple):
    rows: NDArray[Any]
    spots: list[Spot | None]
    labels: list[Labels]

    @classmethod
    def of(cls, marks: Sequence[Mark]) -> "Block":
        spots: dict[Spot | None, int] = {}
        labels: dict[Labels, int] = {}
        rows = [
            (*mark[:-2], spots.setdefault(mark.spot, len(spots)), labels.setdefault(mark.labels, len(labels)))
            for mark in marks
        ]
        return cls(np.array(rows, ROW), list(spots), list(labels))

    @classmethod
    def read(cls, rows: bytes | memoryview, legend: Any) -> "Block":
        spots = [spot and Spot(*spot[:-1], box=spot[-1] and tuple(spot[-1])) for spot in legend["spots"]]  # type: ignore[misc]
        return cls(np.frombuffer(rows, ROW), spots, [tuple(map(tuple, labels)) for labels in legend["labels"]])

    def stored(self) -> dict[str, Any]:
        return {"rows": self.rows.tobytes(), "legend": {"spots": self.spots, "labels": self.labels}}

    def marks(self) -> list[Mark]:
        return [Mark._make((*row[:-2], self.spots[row[-2]], self.labels[row[-1]])) for row in self.rows.tolist()]

    def equals(self, other: "Block") -> bool:
        return self.rows.tobytes() == other.rows.tobytes() and self[1:] == other[1:]
