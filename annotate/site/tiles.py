"""Reads the operator's choice of street tiles."""

import re

from django.core.exceptions import ImproperlyConfigured

OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
_ORIGIN = re.compile(r"https?://(\{s\}\.)?[a-z\d.-]+(:\d+)?(?=/)", re.IGNORECASE)
_PLACEHOLDERS = {"s", "r", "z", "x", "y", "-y"}  # Leaflet throws at any other.


def read_tiles(choice: str) -> tuple[str, str]:
    """The tiles' address, and the source that a Content Security Policy needs for it. Both are empty for no tiles."""
    address = OPENSTREETMAP if choice.strip().lower() == "osm" else choice.strip()
    if not address:
        return "", ""
    origin, named = _ORIGIN.match(address), set(re.findall(r"\{(.*?)\}", address))
    if not origin or not {"z", "x"} <= named <= _PLACEHOLDERS or not named & {"y", "-y"}:
        raise ImproperlyConfigured(f"CRISISMARK_TILES must be “osm”, or an address like {OPENSTREETMAP}")
    return address, origin[0].replace("{s}", "*")
