"""Divides groups of posts 70/10/20: at random within strata, or by time."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from math import inf

SPLITS = ("train", "dev", "test", "unsplit")
TRAIN, DEV, TEST, UNSPLIT = range(4)
_SHARES = {TRAIN: 0.7, DEV: 0.1, TEST: 0.2}


def at_random(
    groups: Sequence[int], strata: Sequence[Sequence[Hashable]], draws: Sequence[float], fixed: Sequence[int | None]
) -> list[int]:
    """Each post's split. A post is in several `strata`, and each group goes where its posts' strata are furthest short.

    A post with a `fixed` split keeps it, and the rest of its group follows. Where new posts have joined groups that
    are on different sides, any side would leak, so those are unsplit.
    """
    counts: defaultdict[Hashable, list[int]] = defaultdict(lambda: [0] * len(_SHARES))
    splits = [UNSPLIT] * len(groups)

    def turn(group: list[int]) -> tuple[bool, int, float]:
        """Large groups come early, so that small ones can even them out."""
        return all(fixed[post] is None for post in group), -len(group), min(draws[post] for post in group)

    for group in sorted(_members(groups), key=turn):
        sides = {side for post in group if (side := fixed[post]) is not None}
        if not sides:
            sizes = Counter(stratum for post in group for stratum in strata[post])
            sides = {_shortest([(size, counts[stratum]) for stratum, size in sizes.items()])}
        for post in group:
            kept = fixed[post]
            splits[post] = kept if kept is not None else min(sides) if len(sides) == 1 else UNSPLIT
            for stratum in strata[post] if splits[post] != UNSPLIT else ():
                counts[stratum][splits[post]] += 1
    return splits


def by_time(groups: Sequence[int], events: Sequence[Hashable], times: Sequence[float | None]) -> list[int]:
    """Each event's earliest posts train, and its latest test. Copies go with their first, and undated ones nowhere."""
    when = [inf if time is None else time for time in times]
    dated = [ordered for group in _members(groups) if when[(ordered := sorted(group, key=when.__getitem__))[0]] < inf]
    totals = Counter(events[post] for group in dated for post in group)
    passed: Counter[Hashable] = Counter()
    splits = [UNSPLIT] * len(groups)
    for group in sorted(dated, key=lambda group: when[group[0]]):
        event = events[group[0]]
        share = passed[event] / totals[event]
        for post in group:
            splits[post] = TRAIN if share < _SHARES[TRAIN] else DEV if share < 1 - _SHARES[TEST] else TEST
            passed[events[post]] += 1
    return splits


def _members(groups: Sequence[int]) -> list[list[int]]:
    members = defaultdict(list)
    for post, group in enumerate(groups):
        members[group].append(post)
    return list(members.values())


def _shortest(strata: Sequence[tuple[int, Sequence[int]]]) -> int:
    """Given how many posts a group adds to each of its strata, and what these have in each split."""
    lacks = [0.0] * len(_SHARES)
    for size, had in strata:
        total = sum(had) + size
        for split, share in _SHARES.items():
            lacks[split] += size * (share * total - had[split])
    return lacks.index(max(lacks))
