"""Where and when a post stands to its event. NaN is unknown."""

from math import nan
from typing import NamedTuple

from learning.protocol import Posting

RADII_KM = (1, 5, 10, 50)
WINDOW_HOURS = 7 * 24


class Situation(NamedTuple):
    km: float = nan  # From the nearest impact site.
    hours: float = nan  # Since that site was struck, or else since the onset. Negative before.
    # The posts of the week before it: within each of `RADII_KM`, and in the whole event.
    nearby: tuple[float, ...] = (nan,) * (len(RADII_KM) + 1)
    event_type: str = ""
    centre: tuple[float, float] = (nan, nan)  # The event's latitude and longitude.
    linked: bool = False  # Its position is that of a place which it names.


class Situated(NamedTuple):
    """A post as the relevance model is given it."""

    posting: Posting
    situation: Situation = Situation()
    text_chances: tuple[float, ...] = ()  # Of each grade, where a file gives another model's in place of the words.

    @property
    def post(self) -> str:
        return self.posting.post

    @property
    def with_captions(self) -> str:
        return self.posting.with_captions
