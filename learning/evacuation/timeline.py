"""An author's posts around an event, and the settings by which they are read. Pure Python, for a web process too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from heapq import nsmallest
from typing import Any, NamedTuple

HOUR = 3600.0
DAY = 24 * HOUR
EVACUATED, SHELTERED, UNCLEAR = LABELS = ("evacuated", "sheltered", "unclear")
# The days of each weekend, counted from Monday.
WEEKENDS = {"sat-sun": (5, 6), "fri-sat": (4, 5), "thu-fri": (3, 4), "fri": (4,), "sat": (5,), "sun": (6,)}
_SAMPLED = 12

Point = tuple[float, float]  # Latitude, longitude.


class Entry(NamedTuple):
    """One post."""

    key: int  # What an answer's evidence calls it.
    time: float | None  # In seconds since 1970.
    lat: float | None = None
    lon: float | None = None
    boxed: bool = False  # It names a place by its bounding box.
    text: str = ""
    relevant: bool | None = None  # A sieve's verdict, if there is one.


class Timeline(NamedTuple):
    """One author in one event."""

    entries: Sequence[Entry]  # In any order.
    onset: float | None  # In seconds since 1970.
    centre: Point | None = None  # Roughly where the event is, by which swapped coordinates are known.
    time_zone: str = "UTC"  # For an author with no usable point.

    @property
    def post(self) -> str:
        """What was written nearest to onset. Accounts that repeat one another have the same."""
        onset = self.onset or 0.0
        nearest = nsmallest(_SAMPLED, self.entries, key=lambda entry: abs((entry.time or 0.0) - onset))
        return "\n".join(entry.text for entry in nearest)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A project's settings, under the names of its options."""

    cluster_metres: float = 100
    cluster_posts: int = 5
    bin_hours: int = 4  # It divides 24.
    night_starts: int = 20
    night_ends: int = 8
    weekend: str = "sat-sun"
    period_days: int = 7  # The model reads this long before onset, and as long after.
    away_km: float = 1.0  # Nearer than this, as at a neighbour's, is still at home.
    keywords: str = ""  # Separated by commas. With the built-in ones, they mark relevant posts where no sieve does.

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Rules":
        return cls(**{field.name: settings[field.name] for field in fields(cls) if field.name in settings})

    def is_night(self, hour: float) -> bool:
        return (hour - self.night_starts) % 24 < ((self.night_ends - self.night_starts) % 24 or 24)
