"""A lens's marks as columns in memory. Each process keeps a few, and fetches only the blocks that have changed."""

import hashlib
import threading
from collections.abc import Hashable, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from more_itertools import chunked
from numpy.typing import NDArray

from annotate.folding import fold
from annotate.formats.mark_blocks import NO_SCORE, NO_TIME, ROW, Block, Labels, Shape, Spot
from annotate.models import Lens, LensBlock
from annotate.queries.crisis_map.scope import Scope
from learning.mercator import BITS, WORLD, from_grid

_KEPT = 8
_FETCHED_AT_ONCE = 500
_STRAY = 0.02  # The share of the marks at each end that may have a wrong date.
BANDS = (0.25, 0.75)  # Between the three grades of relevance.
# A profile is a set of labels, the source of the place, that of the score, and the score's band or none.
PROFILE = (3, 3, len(BANDS) + 2)
Entry = TypeVar("Entry", bound=Hashable)


class Table:
    def __init__(self, birth: datetime | None, revision: str, blocks: dict[int, tuple[str, Block]]) -> None:
        self.birth, self.revision, self.blocks = birth, revision, blocks
        parts = [block for _, (_, block) in sorted(self.blocks.items())] or [Block(np.empty(0, ROW), [], [])]

        def column(name: str) -> NDArray[Any]:
            return np.concatenate([part.rows[name] for part in parts])

        self.post, self.minute, self.x, self.y = map(column, ("post", "minute", "x", "y"))
        self.shape, self.type, self.score = map(column, ("shape", "type", "score"))
        self.place_source, self.score_source = column("place_source"), column("score_source")
        spots, spot = _pooled([(part.spots, part.rows["spot"]) for part in parts])
        self.spots: list[Spot | None] = spots
        self.spot = _unite(spots).take(spot)
        label_sets, self.labels = _pooled([(part.labels, part.rows["labels"]) for part in parts])
        self.label_sets: list[Labels] = label_sets
        band = sum((self.score >= edge).view(np.uint8) for edge in (NO_SCORE / 2, *BANDS))
        rest = (self.place_source * PROFILE[1] + self.score_source) * PROFILE[2] + band
        self.profile = self.labels * int(np.prod(PROFILE)) + rest

    @cached_property
    def period(self) -> tuple[int, int] | None:
        """The first and last minute, without a few stray dates that would squeeze all the rest into one step."""
        minutes = self.minute[self.minute > NO_TIME]
        if not minutes.size:
            return None
        low, high = (int(edge) for edge in np.quantile(minutes, [_STRAY, 1 - _STRAY], method="nearest"))
        reach = 3 * max(high - low, 1440)
        near = minutes[(minutes >= low - reach) & (minutes <= high + reach)]
        return int(near.min()), int(near.max())

    @cached_property
    def bounds(self) -> list[float] | None:
        """West, south, east and north of where most of the points are, or failing any, the areas."""
        (rows,) = np.nonzero(self.shape == int(Shape.POINT))
        rows = rows if rows.size else np.flatnonzero(self.shape == int(Shape.AREA))
        if not rows.size:
            return None
        # Turned so that the commonest longitude is in the middle, since an event may straddle the 180th meridian.
        turn = WORLD // 2 - (int(np.bincount(self.x[rows] >> BITS - 6).argmax()) << BITS - 6)
        (left, right), (top, bottom) = _core((self.x[rows] + turn) % WORLD), _core(self.y[rows])
        (south, west), (north, east) = from_grid(left - turn, bottom), from_grid(right - turn, top)
        return [west, south, east, north]

    @cached_property
    def spot_numbers(self) -> dict[str, int]:
        return {key_of(spot): number for number, spot in enumerate(self.spots) if spot}


def key_of(spot: Spot) -> str:
    """Names it in an address."""
    return hashlib.blake2b(repr(spot).encode(), digest_size=8).hexdigest()


def _core(values: NDArray[Any]) -> tuple[int, int]:
    """Their range, without the places of far-off well-wishers."""
    low, high = np.quantile(values, [0.25, 0.75], method="nearest").astype(np.int64)
    near = values[(values >= 2 * low - high) & (values <= 2 * high - low)]
    return int(near.min()), int(near.max())


def _pooled(parts: Sequence[tuple[Sequence[Entry], NDArray[Any]]]) -> tuple[list[Entry], NDArray[np.intp]]:
    """One legend for several blocks', and their rows' positions in it."""
    pool: dict[Entry, int] = {}
    columns = [
        np.array([pool.setdefault(entry, len(pool)) for entry in legend], np.intp).take(rows) for legend, rows in parts
    ]
    return list(pool), np.concatenate(columns)


def _unite(spots: Sequence[Spot | None]) -> NDArray[np.intp]:
    """A name that awaits its link counts with the linked place of that name, or else with its other spellings."""
    first: dict[str, int] = {}
    for number, spot in sorted(enumerate(spots), key=lambda each: not each[1] or each[1].lat is None):
        if spot:
            first.setdefault(fold(spot.name), number)
    united = [first[fold(spot.name)] if spot and spot.lat is None else number for number, spot in enumerate(spots)]
    return np.array(united, np.intp)


_tables: dict[str, Table] = {}  # By the lens's key, the last used last.
_loading = threading.Lock()


def table_of(scope: Scope) -> Table:
    """Empty until someone has watched the scope."""
    found = Lens.objects.filter(key=scope.key).values_list("pk", "made_at", "revision").first()
    lens, birth, revision = found or (0, None, "")
    with _loading:
        table = _tables.pop(scope.key, None) or Table(None, "", {})
        if table.revision != revision:
            table = Table(birth, revision, _blocks(lens, table.blocks))
        _tables[scope.key] = table
        if len(_tables) > _KEPT:
            del _tables[next(iter(_tables))]
    return table


def _blocks(lens: int, had: dict[int, tuple[str, Block]]) -> dict[int, tuple[str, Block]]:
    stored = LensBlock.objects.filter(lens=lens)
    revisions = dict(stored.values_list("number", "revision"))
    blocks = {number: block for number, block in had.items() if revisions.get(number) == block[0]}
    wanted = list(revisions.keys() - blocks.keys())
    for batch in chunked(wanted, _FETCHED_AT_ONCE):
        for block in stored.filter(number__in=batch):
            blocks[block.number] = block.revision, Block.read(block.rows, block.legend)
    return blocks
