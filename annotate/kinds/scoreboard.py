"""How a kind's agreement is measured and told."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django_stubs_ext import StrOrPromise

from learning.agreement import share
from learning.agreement_intervals import Counts, Estimate

# Krippendorff's customary bounds for alpha, used for every measure.
GOOD = 0.8
USABLE = 0.667

Pairs = Sequence[tuple[dict[str, Any], dict[str, Any]]]  # Of answers to one item.


class Measure(NamedTuple):
    title: StrOrPromise
    meaning: StrOrPromise
    percent: bool = False
    of_group: bool = False  # About all who answered an item, so only slices made of whole items have it.
    short: StrOrPromise = ""  # A column's heading, if not its title.
    formula: Callable[[Counts], Estimate] = share  # From the sum of items' counts, which are stored under its name.


@dataclass(frozen=True, kw_only=True)
class Scoreboard:
    measures: Mapping[str, Measure]  # By name, in the order shown.
    # Pairs of answers -> counts by measure. None for the measures of spans, which come from `compare` and `units`.
    count: Callable[[Pairs], Mapping[str, Counts]] | None = None
    # All the answers to an item -> counts for the measures that are `of_group`. It goes with `count`.
    count_group: Callable[[Sequence[dict[str, Any]]], Mapping[str, Counts]] = lambda answers: {}
    columns: Sequence[str]  # Of a table on the dashboard.
    wide_columns: Sequence[str]  # Of a table on a page of its own.
    audit_columns: Mapping[str, StrOrPromise]  # Headings, for the model against decisions.
    charted: Sequence[str]
    ranking: str  # The share that orders people, pairs and events.
    graded: tuple[str, str]  # The grade needs enough items for the first, and goes by the second too where it can.
    findings: Mapping[str, StrOrPromise]  # Sentences by measure, with {who} and {often} to fill in.
    sample: StrOrPromise  # What the first graded measure's n counts.
    unmeasured: StrOrPromise  # Said when that measure has no value.
    kappa: tuple[str, StrOrPromise]  # A measure, and why it can be undefined.
    advise: Callable[[Mapping[str, Estimate]], list[str]]
