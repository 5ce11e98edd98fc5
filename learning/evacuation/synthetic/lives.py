"""Where a synthetic author is at any time, and what their phone reports of it."""

from datetime import datetime
from enum import StrEnum
from math import inf
from random import Random

from learning.evacuation.synthetic.storm import shifted, somewhere
from learning.evacuation.timeline import DAY, HOUR, Point


class Story(StrEnum):
    EVACUEE = "evacuee"
    SILENT_EVACUEE = "silent evacuee"  # Never says so, and may stop posting.
    LATE_EVACUEE = "late evacuee"  # Stays through the storm, and leaves once the house is cold or wet.
    SHELTERER = "shelterer"
    NEIGHBOUR = "shelterer at a neighbour's"
    TRAVELLER = "traveller"  # Was away anyway.


EVACUEES = {Story.EVACUEE: 0.55, Story.SILENT_EVACUEE: 0.3, Story.LATE_EVACUEE: 0.15}
_OTHERS = {Story.SHELTERER: 0.68, Story.NEIGHBOUR: 0.17, Story.TRAVELLER: 0.15}


class Life:
    """Times are seconds from onset."""

    def __init__(self, home: Point, chance_of_leaving: float, rng: Random) -> None:
        self.rng = rng
        self.home = home
        stories = EVACUEES if rng.random() < chance_of_leaving else _OTHERS
        self.story = rng.choices(list(stories), list(stories.values()))[0]
        self.refuge, self.left, self.returned = self._absence()
        self.talkative = 0 if self.story is Story.SILENT_EVACUEE else rng.betavariate(2, 5)
        quiet = rng.random() < (0.5 if self.story is Story.SILENT_EVACUEE else 0.2)  # Such as with a flat battery.
        self.dark = (rng.uniform(-12, 6) * HOUR, rng.uniform(1, 6) * DAY) if quiet else (inf, inf)

        self.work = somewhere(home, 1.5, 25, rng) if rng.random() < 0.6 else None
        self.shift = 22 if rng.random() < 0.06 else 9  # The hour at which it starts.
        self.back_to_work = rng.uniform(0.5, 6) * DAY
        self.second_bed = somewhere(home, 1, 15, rng)
        self.nights_out = rng.uniform(0.1, 0.45) if rng.random() < 0.12 else 0
        self.haunts = [somewhere(home, 0.3, 10, rng) for _ in range(rng.randint(1, 4))]
        start = rng.uniform(-45, -8) * DAY
        self.holiday = (start, start + rng.uniform(2, 6) * DAY) if rng.random() < 0.25 else (inf, inf)
        self.resort = somewhere(home, 60, 900, rng)

        self._located = rng.betavariate(6, 1.5)
        self._checks_in = rng.uniform(0.1, 0.5) if rng.random() < 0.2 else 0.01
        self._faulty = rng.uniform(0.1, 0.6) if rng.random() < 0.04 else 0.002

    def whereabouts(self, time: float, clock: datetime) -> tuple[str, Point]:
        """The sort of place, and the place."""
        rng = self.rng
        if self.left <= time < self.returned:
            return "refuge", somewhere(self.refuge, 0.2, 5, rng) if self._roams(time, clock) else self.refuge
        if self.holiday[0] <= time < self.holiday[1]:
            return "holiday", somewhere(self.resort, 0.01, 3, rng)
        on_shift = clock.weekday() < 5 and (clock.hour - self.shift) % 24 < 8
        if self.work and on_shift and not -12 * HOUR < time < self.back_to_work and rng.random() < 0.85:
            return "work", self.work
        if self._roams(time, clock):
            if rng.random() < 0.55:
                return "haunt", rng.choice(self.haunts)
            return "street", somewhere(self.home, 0.2, 15, rng)
        if not -DAY < time < 2 * DAY and rng.random() < self.nights_out:
            return "second bed", self.second_bed
        return "home", self.home

    def reported(self, place: str, point: Point, town: Point) -> tuple[Point | None, bool]:
        """The coordinates on a post, and whether they are about where it was written."""
        rng = self.rng
        if rng.random() > self._located:
            return None, False
        if rng.random() < self._checks_in:
            # Another service's cross-post bears the town's point, or a venue's, wherever its author is.
            return rng.choice([town, town, self.haunts[0]]), False
        if place != "haunt":
            error = 0.3 if rng.random() < 0.06 else 0.02  # A mast's fix, or a satellite's.
            point = shifted(point, rng.gauss(0, error), rng.gauss(0, error))
        if rng.random() < self._faulty:
            return rng.choice([(0.0, 0.0), (point[1], point[0])]), False
        return point, True

    def _roams(self, time: float, clock: datetime) -> bool:
        chance = 0.4 if 8 <= clock.hour < 20 else 0.25 if clock.hour >= 20 else 0.06
        return self.rng.random() < chance * (0.15 if -8 * HOUR < time < 12 * HOUR else 1)

    def _absence(self) -> tuple[Point, float, float]:
        rng, home = self.rng, self.home
        if self.story is Story.SHELTERER:
            return home, inf, inf
        if self.story is Story.NEIGHBOUR:
            return somewhere(home, 0.1, 1.5, rng), rng.uniform(-10, 2) * HOUR, rng.uniform(10, 72) * HOUR
        if self.story is Story.TRAVELLER:
            return somewhere(home, 40, 2000, rng), -rng.uniform(1.5, 10) * DAY, rng.uniform(1, 8) * DAY
        late = self.story is Story.LATE_EVACUEE
        left = (rng.uniform(4, 48) if late else -rng.triangular(1, 60, 14)) * HOUR
        return somewhere(home, 0.8, 250, rng), left, max(left, 0) + rng.lognormvariate(1.2, 0.8) * DAY
