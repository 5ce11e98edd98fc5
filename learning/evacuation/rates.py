"""Evacuation rates and departures, in groups that are large enough to show. Pure Python, for a web process.

A rate and its n give away both of its counts, and any two figures give away their difference. So every count that
arithmetic on the result can reach is either 0 or at least `least`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from learning.agreement_intervals import Estimate, proportion


@dataclass(frozen=True)
class Group:
    evacuated: int = 0
    sheltered: int = 0

    def __add__(self, other: "Group") -> "Group":
        return Group(self.evacuated + other.evacuated, self.sheltered + other.sheltered)

    @property
    def size(self) -> int:
        return self.evacuated + self.sheltered

    @property
    def rate(self) -> Estimate:
        return proportion(self.evacuated, self.size)

    def may_show(self, least: int) -> bool:
        return self.size > 0 and large_or_none(self.evacuated, least) and large_or_none(self.sheltered, least)


def large_or_none(count: int, least: int) -> bool:
    return not 0 < count < least


def disclose(groups: Mapping[str, Group], least: int) -> tuple[dict[str, Group], Group | None]:
    """The groups that may be shown, and all the rest as one. Together they are everybody, or else nobody.

    While the rest are too few, a group that could have been shown joins them, or the total would give them away.
    """
    shown = {name: group for name, group in groups.items() if group.may_show(least)}
    rest = sum((group for name, group in groups.items() if name not in shown), Group())
    while rest.size and not rest.may_show(least) and shown:
        costs = {name: (not (rest + group).may_show(least), group.size, name) for name, group in shown.items()}
        rest += shown.pop(min(costs, key=costs.__getitem__))
    return shown, rest if rest.may_show(least) else None


def departures(steps: Iterable[int], evacuees: int, least: int) -> dict[int, Estimate]:
    """The share of evacuees who had left by each step, given the step by which each one with a known time had.

    A step is left out until enough more have gone, and the curve stops before too few remain.
    """
    curve, gone, shown = {}, 0, 0
    for step, count in sorted(Counter(steps).items()):
        gone += count
        if gone - shown >= least and large_or_none(evacuees - gone, least):
            curve[step], shown = proportion(gone, evacuees), gone
    return curve
