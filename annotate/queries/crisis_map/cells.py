"""Counts the points in a part of the map, cell by cell."""

from math import ceil
from typing import Any, NamedTuple, TypedDict

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from annotate.errors import Refused
from annotate.formats.mark_blocks import Shape, Source
from annotate.queries.crisis_map.selection import COLOURS, SHADES, Count, Rows, Selection
from learning.mercator import BITS, WORLD, from_grid, to_grid

# A tile is 256 pixels wide, so these are cells of 64 and 16 pixels. On a very large screen they are larger.
_FINER = {False: 2, True: 4}
_MOST_CELLS = {False: 1200, True: 5000}
_SAMPLE = 20_000  # Of the points in view, to find where each cell's lie. Counts use them all.
_SMALLEST_STEP = 4  # In bits.


class Grid(NamedTuple):
    """Whole cells, each `2 ** level` to the width of the world. Its columns may run on past the 180th meridian."""

    level: int
    column: int
    row: int
    columns: int = 1
    rows: int = 1

    @classmethod
    def covering(cls, box: tuple[float, float, float, float], zoom: int, *, heat: bool = False) -> "Grid":
        """Takes west, south, east and north. East may be above 180, or below west."""
        west, south, east, north = box
        if south > north:
            raise Refused(_("The south edge of the box is above its north edge."))
        (left, top), (__, bottom) = to_grid(north, west), to_grid(south, west)
        right = left + ceil(min(east - west if east >= west else (east - west) % 360, 360) / 360 * WORLD)
        level = min(zoom + _FINER[heat], BITS - _SMALLEST_STEP)
        while True:
            column, row, last_column, last_row = (edge >> BITS - level for edge in (left, top, right, bottom))
            grid = cls(level, column, row, min(last_column - column + 1, 1 << level), last_row - row + 1)
            if grid.columns * grid.rows <= _MOST_CELLS[heat]:
                return grid
            level -= 1

    @classmethod
    def named(cls, name: str) -> "Grid":
        """From `LEVEL/COLUMN/ROW`, or that and `/COLUMNS/ROWS`."""
        parts = name.split("/")
        if len(parts) in (3, 5) and all(part.isdecimal() for part in parts):
            level, *rest = map(int, parts)
            if level <= BITS and max(rest) <= 1 << level:
                return cls(level, *rest)
        raise Refused(_("Name cells as LEVEL/COLUMN/ROW, with /COLUMNS/ROWS after it for more than one."))

    def points(self, selection: Selection) -> tuple[Rows, NDArray[Any], NDArray[Any]]:
        """The marks in it, and how far east and south of its corner each lies."""
        table, step = selection.table, BITS - self.level
        east = (table.x - (self.column << step) % WORLD) & (WORLD - 1)
        south = table.y - (self.row << step)
        inside = (east < self.columns << step) & (south >= 0) & (south < self.rows << step)
        rows = np.flatnonzero(selection.kept & (table.shape == int(Shape.POINT)) & inside)
        return rows, east.take(rows), south.take(rows)


class MapCells(TypedDict):
    grid: list[int]  # Its level, first column and row, and numbers of columns and rows.
    colours: list[str]
    posts: Count  # In the whole grid. A post in two cells counts once.
    by_colour: list[int]
    # Each is: its place in the grid, by rows; latitude; longitude; gold, model and unlabelled posts; then the commonest
    # colour for heat, and otherwise the posts of each colour.
    cells: list[list[float]]


def cells_of(selection: Selection, grid: Grid, *, heat: bool = False) -> MapCells:
    step, size, colours = BITS - grid.level, grid.columns * grid.rows, selection.colours
    rows, east, south = grid.points(selection)
    cell = (south >> step) * grid.columns + (east >> step)
    counts = _tally(cell, selection.shades_once(rows, cell), size)
    (filled,) = np.nonzero(counts.any(axis=(1, 2)))
    by_source, by_colour = counts[filled].sum(axis=2), counts[filled].sum(axis=1)[:, : len(colours)]
    tails = np.column_stack([by_source, by_colour.argmax(axis=1) if heat else by_colour]).tolist()
    xs, ys = _middles(grid, cell, (east, south), filled)
    digits = 6 if grid.level > 14 else 3
    cells = [
        [number, *(round(degrees, digits) for degrees in from_grid(x, y)), *tail]
        for number, x, y, tail in zip(filled.tolist(), xs, ys, tails, strict=True)
    ]
    whole = np.bincount(selection.shades_once(rows), minlength=SHADES)[:SHADES].reshape(len(Source), COLOURS)
    return MapCells(
        grid=list(grid),
        colours=colours,
        posts=Count(*whole.sum(axis=1).tolist()),
        by_colour=whole.sum(axis=0)[: len(colours)].tolist(),
        cells=cells,
    )


def _tally(cell: NDArray[Any], shades: NDArray[Any], size: int) -> NDArray[np.intp]:
    """By cell, source and colour."""
    counts = np.bincount(cell * (SHADES + 1) + shades, minlength=size * (SHADES + 1))
    return counts.reshape(size, SHADES + 1)[:, :SHADES].reshape(size, len(Source), COLOURS)


def _middles(grid: Grid, cell: NDArray[Any], offsets: tuple[NDArray[Any], ...], filled: Rows) -> list[list[float]]:
    """A cell with one position is drawn there. Others are kept from their edges, so that neighbours do not overlap."""
    step, size = BITS - grid.level, grid.columns * grid.rows
    sample = np.arange(0, len(cell), len(cell) // _SAMPLE + 1)
    missed = np.zeros(size, bool)
    missed[filled] = True
    missed[cell[sample]] = False
    if missed.any():
        sample = np.concatenate([sample, np.flatnonzero(missed.take(cell))])
    sampled = cell[sample]
    counts, member = np.bincount(sampled, minlength=size)[filled], np.zeros(size, np.intp)
    member[sampled] = sample
    means = [np.bincount(sampled, each[sample], size)[filled] / counts for each in offsets]
    single = np.logical_and(*(mean == each[member[filled]] for mean, each in zip(means, offsets, strict=True)))
    middles = []
    for mean, first in zip(means, (grid.column, grid.row), strict=True):
        whole, part = np.divmod(mean / (1 << step), 1)
        middles.append(((first + whole + np.where(single, part, part.clip(0.3, 0.7))) * (1 << step)).tolist())
    return middles
