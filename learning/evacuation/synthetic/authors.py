"""Synthetic authors, each with a timeline and the label that a fallible reader would give it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate
from math import exp, log
from random import Random
from statistics import NormalDist
from zoneinfo import ZoneInfo

from tzfpy import get_tz

from learning.evacuation.synthetic.lives import EVACUEES, Life, Story
from learning.evacuation.synthetic.phrases import write
from learning.evacuation.synthetic.storm import Storm, shifted
from learning.evacuation.timeline import DAY, EVACUATED, HOUR, LABELS, SHELTERED, UNCLEAR, Entry, Point, Timeline
from learning.geography import Shapes
from learning.protocol import Answer

MOST_POSTS = 7010
_POSTS = (9, 28, 207)  # A real hurricane timeline's at the 10th, 50th and 90th percentile.
_HOURS = range(-45 * 24, 14 * 24)  # From onset.
_BY_HOUR = (5, 3, 2, 1, 1, 1, 2, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 7, 7, 8, 9, 9, 9, 7)  # How much people post.
_LEAVING = (0.55, 0.4, 0.3)  # By zone, in turn.
_LEAVING_OUTSIDE = 0.15


@dataclass(frozen=True)
class Author:
    handle: str
    timeline: Timeline
    answer: Answer
    story: Story  # This and `home` are the truth, which no model is shown.
    home: Point


def simulate_authors(count: int, seed: int, storm: Storm | None = None, posts: int = 0) -> Iterator[Author]:
    """A larger `count` adds authors after the same ones. Each has `posts` posts, or else as many as real ones do."""
    storm = storm or Storm()
    zones, onset = Shapes(storm.zones), storm.onset.timestamp()
    local = ZoneInfo(get_tz(*storm.centre[::-1]))
    # People post about three times as much during the storm.
    activity = [
        _BY_HOUR[datetime.fromtimestamp(onset + hour * HOUR, local).hour] * (1 + 2.5 * exp(-abs(hour) / 48))
        for hour in _HOURS
    ]
    for number in range(count):
        rng = Random(f"{seed}:{number}")
        home, zone = _home(storm, zones, rng)
        life = Life(home, _LEAVING[zone % len(_LEAVING)] if zone >= 0 else _LEAVING_OUTSIDE, rng)
        lit = accumulate(
            weight * (not life.dark[0] <= hour * HOUR < life.dark[1])
            for hour, weight in zip(_HOURS, activity, strict=True)
        )
        hours = rng.choices(_HOURS, cum_weights=list(lit), k=posts or _post_count(rng))
        entries: list[Entry] = []
        seen = said = 0
        for time in sorted(hour * HOUR + rng.randrange(3600) for hour in hours):
            place, point = life.whereabouts(time, datetime.fromtimestamp(onset + time, local))
            given, true = life.reported(place, point, storm.centre)
            topic = _topic(life, place, time)
            lat, lon = (round(given[0], 6), round(given[1], 6)) if given else (None, None)
            boxed = given is None and rng.random() < 0.5
            entries.append(Entry(len(entries), onset + time, lat, lon, boxed, write(topic, rng)))
            said += topic in (("leaving", "away") if life.story in EVACUEES else ("staying", "neighbour"))
            seen += true and _tells(life, place, time)
        timeline = Timeline(entries, onset, storm.centre, local.key)
        yield Author(f"synthetic_{seed}_{number:05}", timeline, _reading(life, seen, said, onset), life.story, home)


def _post_count(rng: Random) -> int:
    """Log-normal on each side of the median."""
    low, median, high = _POSTS
    draw = rng.gauss() / NormalDist().inv_cdf(0.9)
    return min(MOST_POSTS, max(1, round(median * exp(draw * log(high / median if draw > 0 else median / low)))))


def _home(storm: Storm, zones: Shapes, rng: Random) -> tuple[Point, int]:
    """Most live in a zone."""
    spots = [shifted(storm.centre, rng.uniform(-12, 12), rng.uniform(-8, 8)) for _ in range(60)]
    inside = rng.random() < 0.75
    found = list(zip(spots, zones.containing(spots).tolist(), strict=True))
    return next((one for one in found if (one[1] >= 0) == inside), found[0])


def _topic(life: Life, place: str, time: float) -> str:
    rng = life.rng
    if place == "haunt" and rng.random() < 0.5:
        return "check_in"
    if rng.random() < life.talkative:
        if life.story is Story.TRAVELLER or place == "holiday":
            if place in ("refuge", "holiday") and abs(time) < 4 * DAY:
                return "trip"
        elif life.story in EVACUEES and abs(time - life.left) < 4 * HOUR:
            return "leaving"
        elif place == "refuge":
            return "away" if life.story in EVACUEES else "neighbour"
        elif place == "home" and -1.5 * DAY < time < 1.5 * DAY and (life.left > -10 * HOUR or rng.random() < 0.2):
            return "staying"  # Some who say so go after all.
    if time > -4 * DAY and rng.random() < 0.55 * exp(-abs(time) / (4 * DAY)):
        return "before" if time < -8 * HOUR else "during" if time < 18 * HOUR else "after"
    return "daily"


def _tells(life: Life, place: str, time: float) -> bool:
    """Whether a true position on this post would show a reader what its author did."""
    if life.story in EVACUEES:
        return place == "refuge"
    return place in ("home", "refuge") and -6 * HOUR < time < 36 * HOUR


def _reading(life: Life, seen: int, said: int, onset: float) -> Answer:
    """The reader is likelier to find the truth with each post that shows or tells it, and sometimes slips."""
    rng = life.rng
    sure = 1 - 0.45**seen * 0.2**said
    if life.story is Story.TRAVELLER:
        label, sure = EVACUATED if seen and rng.random() < 0.15 else UNCLEAR, 0.7
    else:
        label = UNCLEAR if rng.random() >= sure else EVACUATED if life.story in EVACUEES else SHELTERED
    if rng.random() < 0.04:
        label, sure = rng.choice([other for other in LABELS if other != label]), 0
    timed = label == EVACUATED and life.story in EVACUEES and seen > 0

    def moment(time: float) -> str | None:
        return datetime.fromtimestamp(round(onset + time, -2), UTC).isoformat() if timed else None

    return {
        "label": label,
        "confidence": 1 + (sure > 0.6) + (sure > 0.9),
        "left": moment(life.left),
        "returned": moment(life.returned) if life.returned < _HOURS.stop * HOUR else None,
        "evidence": [],
        "home": None,
    }
