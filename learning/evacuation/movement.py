"""An author's usual places and home, after Stowe et al. (2018), sections 3.2 to 3.4."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
from tzfpy import get_tz

from learning.evacuation.clustering import NOISE, dbscan
from learning.evacuation.positions import Position, centre_of, classify
from learning.evacuation.timeline import WEEKENDS, Entry, Point, Rules, Timeline
from learning.geography import distances_km, middle


@dataclass(frozen=True)
class Cluster:
    centre: Point
    posts: int
    home_posts: int  # Those on weekday nights before onset.
    bins: list[int]  # As `Movement.bins`.


@dataclass(frozen=True)
class Movement:
    """The first four lists have a value for each of the timeline's entries, in their order."""

    positions: list[Position]
    cluster_of: list[int]  # An index into `clusters`, or `NOISE`.
    km: list[float | None]  # From home. None without a home or a usable point.
    clocks: list[datetime | None]  # In the local time of the post's place, or else of the author's.
    clusters: list[Cluster]  # The home first if there is one, and then the largest.
    home: Point | None
    time_zone: str  # Of the home, or failing that of where the author mostly is.
    bins: list[int]  # Posts before onset by time of day: weekdays from midnight, and then weekends.


def trace(timeline: Timeline, rules: Rules) -> Movement:
    """With no onset, no post is before it, and so there is no home."""
    entries = timeline.entries
    positions = classify(entries, timeline.centre)
    located = [index for index, position in enumerate(positions) if position is Position.POINT]
    points = np.array([(entries[index].lat, entries[index].lon) for index in located], float).reshape(-1, 2)
    zones = {index: get_tz(lon, lat) for index, (lat, lon) in zip(located, points.tolist(), strict=True)}
    clocks = [_clock(entry, zones[index]) if index in zones else None for index, entry in enumerate(entries)]

    def usual(indices: Sequence[int]) -> list[datetime]:
        return [clock for index in indices if (clock := clocks[index]) and _before(entries[index], timeline.onset)]

    found = dbscan(points, rules.cluster_metres, rules.cluster_posts)
    ranked = []
    for rows in np.split(np.argsort(found, kind="stable"), np.cumsum(np.bincount(found - NOISE))[:-1])[1:]:
        members = [located[row] for row in rows]
        times = usual(members)
        nights = [clock for clock in times if rules.is_night(clock.hour)]
        home_posts = sum(clock.weekday() not in WEEKENDS[rules.weekend] for clock in nights)
        cluster = Cluster(middle(points[rows]), len(rows), home_posts, _bins(times, rules))
        # A tie goes to more nights of any day, and then to more of ordinary life.
        ranked.append(((home_posts, len(nights), len(times), cluster.centre), cluster, members))
    # A place that its author has only used by day, or only since onset, is an office or a refuge.
    best = max((rank for rank, _, _ in ranked if rank[1]), default=None)
    ranked.sort(key=lambda one: (one[0] != best, -one[1].posts, one[1].centre))
    clusters = [cluster for _, cluster, _ in ranked]
    cluster_of = [NOISE] * len(entries)
    for number, (_, _, members) in enumerate(ranked):
        for index in members:
            cluster_of[index] = number

    home = clusters[0].centre if best else None
    km: list[float | None] = [None] * len(entries)
    if home:
        for index, distance in zip(located, distances_km(points, home).tolist(), strict=True):
            km[index] = distance
    base = clusters[0].centre if clusters else centre_of(points.tolist())
    time_zone = get_tz(base[1], base[0]) if base else timeline.time_zone
    clocks = [clock or _clock(entry, time_zone) for clock, entry in zip(clocks, entries, strict=True)]
    bins = _bins(usual(range(len(entries))), rules)
    return Movement(positions, cluster_of, km, clocks, clusters, home, time_zone, bins)


def _clock(entry: Entry, zone: str) -> datetime | None:
    return None if entry.time is None else datetime.fromtimestamp(entry.time, ZoneInfo(zone))


def _before(entry: Entry, onset: float | None) -> bool:
    return onset is not None and entry.time is not None and entry.time < onset


def _bins(clocks: Sequence[datetime], rules: Rules) -> list[int]:
    daily = 24 // rules.bin_hours
    bins = [0] * (2 * daily)
    for clock in clocks:
        bins[daily * (clock.weekday() in WEEKENDS[rules.weekend]) + clock.hour * daily // 24] += 1
    return bins
