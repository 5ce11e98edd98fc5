"""Lays out the report's map, which must stand without scripts or tiles."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from math import log2, sqrt
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polyline
import shapely
from django.contrib.staticfiles import finders
from numpy.typing import NDArray

from annotate.queries.crisis_map.cells import Grid, MapCells, cells_of
from annotate.queries.crisis_map.places import MapPlace
from annotate.queries.crisis_map.selection import Count, Selection
from learning.mercator import BITS, WORLD, to_grid

COLUMNS, ROWS, CELL = 16, 9, 64  # The last in pixels.
_FINEST = 12  # The outline shows nothing of a street.
_MOST_NAMES = 14


class Bubble(NamedTuple):
    x: int
    y: int
    radius: int
    colour: int
    posts: Count
    total: int


class Sketch(NamedTuple):
    cells: MapCells
    land: str  # An SVG path.
    towns: list[tuple[str, int, int]]
    bubbles: list[Bubble]
    areas: list[tuple[MapPlace, int, int, int, int]]  # With its left, top, width and height.


def static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def sketch_of(selection: Selection, box: Sequence[float], areas: Sequence[MapPlace]) -> Sketch:
    """Of the smallest grid that holds the box."""
    west, south, east, north = box
    (left, top), (_, bottom) = to_grid(north, west), to_grid(south, west)
    width, height = min(east - west if east >= west else (east - west) % 360, 360) / 360 * WORLD, bottom - top
    level = max(4, min(int(log2(WORLD / max(width / (COLUMNS - 1), height / (ROWS - 1), 1))), _FINEST))
    step = 1 << BITS - level
    column, row = round((left + width / 2) / step - COLUMNS / 2), round((top + height / 2) / step - ROWS / 2)
    grid = Grid(level, column % (1 << level), max(row, 0), COLUMNS, ROWS)
    middle = (grid.column + COLUMNS / 2) * step

    def at(lat: float, lon: float) -> tuple[int, int]:
        x, y = to_grid(lat, lon)
        x -= WORLD * round((x - middle) / WORLD)
        return round((x / step - grid.column) * CELL), round((y / step - grid.row) * CELL)

    cells = cells_of(selection, grid)
    most = max((sum(cell[3:6]) for cell in cells["cells"]), default=1)
    bubbles = []
    for _, lat, lon, *counts in cells["cells"]:
        posts = Count(*map(int, counts[:3]))
        radius = round(10 + 12 * sqrt(sum(posts) / most))
        bubbles.append(Bubble(*at(lat, lon), radius, int(np.argmax(counts[3:])), posts, sum(posts)))
    frames: list[tuple[MapPlace, int, int, int, int]] = []
    for area, (box_west, box_south, box_east, box_north) in ((each, each.box) for each in areas if each.box):
        (x, y), (right, low) = at(box_north, box_west), at(box_south, box_east)
        room = all(abs(x - other[1]) > 110 or abs(y - other[2]) > 18 for other in frames)
        if room and 0 <= x < min(right - CELL // 2, COLUMNS * CELL) and 0 <= y < ROWS * CELL:
            frames.append((area, x, y, right - x, low - y))
    towns: list[tuple[str, int, int]] = []
    for name, lat, lon in _world()["towns"]:
        x, y = at(lat, lon)
        room = all(abs(x - other_x) > 110 or abs(y - other_y) > 30 for _, other_x, other_y in towns)
        if room and len(towns) < _MOST_NAMES and 0 < x < COLUMNS * CELL and 0 < y < ROWS * CELL:
            towns.append((name, x, y))
    return Sketch(cells, "".join(_land(grid)), towns, bubbles, frames)


@cache
def _world() -> dict[str, Any]:
    return dict(json.loads(static_text("vendor/outline/world.json")))


@cache
def _rings() -> list[NDArray[np.float64]]:
    """With the world 1 wide."""
    rings = []
    for text in _world()["rings"]:
        lon, lat = np.array(polyline.decode(text, precision=0)).T / _world()["steps"]
        south = np.arcsinh(np.tan(np.radians(lat.clip(-85, 85)))) / (-2 * np.pi)
        rings.append(np.column_stack([lon / 360, south]) + 0.5)
    return [ring for ring in rings if len(ring) > 3]


@cache
def _corners() -> NDArray[np.float64]:
    """The rings' lowest, and their highest."""
    return np.array([[ring.min(axis=0) for ring in _rings()], [ring.max(axis=0) for ring in _rings()]])


def _land(grid: Grid) -> Iterator[str]:
    size = np.array([COLUMNS, ROWS]) * CELL

    def on_page(points: NDArray[np.float64], copy: int) -> NDArray[np.float64]:
        return (np.add(points, [copy, 0]) * (1 << grid.level) - [grid.column, grid.row]) * CELL

    for copy in (-1, 0, 1):
        low, high = on_page(_corners(), copy)
        for at in np.flatnonzero((high > 0).all(axis=1) & (low < size).all(axis=1)):
            # What lies outside the frame is pressed against it, and then simplified away.
            line = shapely.simplify(shapely.LineString(on_page(_rings()[at], copy).clip(-9, size + 9)), 0.6)
            yield "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line.coords) + "z"
