"""Divides examples so that no model is asked about one whose near-duplicate it has learned."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

FOLDS = 5


def blocks(groups: Sequence[int], most: int) -> list[list[int]]:
    """The examples' places, in even runs of about `most` at most. A group stays whole, where its first one is."""
    size = len(groups) / max(1, ceil(len(groups) / most))
    runs: dict[int, int] = {}
    passed = 0
    for group, count in Counter(groups).items():
        runs[group] = int(passed / size)
        passed += count
    found: dict[int, list[int]] = {}
    for place, group in enumerate(groups):
        found.setdefault(runs[group], []).append(place)
    return list(found.values())


def folds(groups: Sequence[int]) -> list[int]:
    """Each example's fold. The largest groups are dealt first, each to the smallest fold."""
    sizes, chosen = [0] * FOLDS, {}
    for group, count in Counter(groups).most_common():
        chosen[group] = fold = sizes.index(min(sizes))
        sizes[fold] += count
    return [chosen[group] for group in groups]
