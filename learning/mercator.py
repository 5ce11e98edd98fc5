"""Web Mercator on a grid of whole numbers, so that a map's cells at any zoom are its leading bits."""

from math import asinh, atan, degrees, pi, radians, sinh, tan

BITS = 30  # A step is 4 cm at the equator.
WORLD = 1 << BITS


def to_grid(lat: float, lon: float) -> tuple[int, int]:
    """From the north-west corner. Beyond 85° is the grid's edge."""
    y = (0.5 - asinh(tan(radians(lat))) / (2 * pi)) * WORLD
    return int((lon + 180) / 360 * WORLD) % WORLD, min(max(int(y), 0), WORLD - 1)


def from_grid(x: float, y: float) -> tuple[float, float]:
    lat = degrees(atan(sinh(pi * (1 - 2 * (y + 0.5) / WORLD))))
    return round(lat, 6), round((x + 0.5) % WORLD / WORLD * 360 - 180, 6)


def z_order(x: int, y: int) -> int:
    """Sorted by this, the points of one cell are neighbours, at every zoom."""
    return 2 * int(f"{x:b}", 4) + int(f"{y:b}", 4)
