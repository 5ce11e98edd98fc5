"""Agreement between people: pairwise F1, Cohen's and Fleiss' kappa, and Krippendorff's alpha.

Each measure is two functions. `NAME_counts` turns one item into whole numbers. `NAME` turns the sum of items'
`with_products(counts)` into an estimate. An item may hold several *units*, each with the labels that people gave it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations
from typing import Literal

from learning.agreement_intervals import Counts, Estimate, Totals, estimate

Level = Literal["nominal", "ordinal", "interval", "ratio"]

DISAGREEING = "differ"  # The key of an item's disagreement, in every measure's counts.
# Stands for 1 where a count is a fraction. Every number up to 22 divides it; beyond, rounding is under 1e-8.
_ONE = 232_792_560


def share_counts(matched: int, total: int) -> Counts:
    return {DISAGREEING: total - matched, "total": total}


def share(sums: Counts) -> Estimate:
    """Matched ÷ total. Over the units of both answers of every pair, that is pairwise F1."""
    return estimate(sums, lambda totals: (totals.get(DISAGREEING, 0) / totals["total"], 1))


def cohen_counts(pairs: Iterable[tuple[str, str]]) -> Counts:
    """From the first and the second person's label for each unit."""
    counts: Counter[str] = Counter()
    for first, second in pairs:
        counts.update({f"<{first}": 1, f">{second}": 1, DISAGREEING: int(first != second)})
    return counts


def cohen(sums: Counts) -> Estimate:
    def disagreement(totals: Totals) -> tuple[float, float]:
        first, second = _margin(totals, "<"), _margin(totals, ">")
        units = sum(first.values())
        alike = sum(count * second.get(label, 0) for label, count in first.items())
        return totals.get(DISAGREEING, 0) / units, 1 - alike / (units * sum(second.values()))

    return estimate(sums, disagreement)


def fleiss_counts(units: Iterable[Sequence[str]]) -> Counts:
    """Every unit weighs the same, however many people labelled it."""
    counts: Counter[str] = Counter()
    for labels in units:
        if (people := len(labels)) > 1:
            counts.update({f"={label}": times * _ONE // people for label, times in Counter(labels).items()})
            differing = sum(one != other for one, other in combinations(labels, 2))
            counts[DISAGREEING] += 2 * differing * _ONE // (people * (people - 1))
    return counts


def fleiss(sums: Counts) -> Estimate:
    def disagreement(totals: Totals) -> tuple[float, float]:
        weights = _margin(totals, "=").values()
        units = sum(weights)
        return min(1, totals.get(DISAGREEING, 0) / units), 1 - sum((weight / units) ** 2 for weight in weights)

    return estimate(sums, disagreement)


def alpha_counts(units: Iterable[Sequence[str]], level: Level = "nominal") -> Counts:
    """The coincidence matrix and its margin. Above the nominal level, labels are numbers written out."""
    counts: Counter[str] = Counter()
    for labels in units:
        if len(labels) > 1:
            counts.update(f"={label}" for label in labels)
            for one, other in combinations(sorted(labels), 2):
                if one != other:
                    # Nominal differences are all alike, and one count for them keeps the sums small.
                    counts[DISAGREEING if level == "nominal" else f"~{one} {other}"] += 2 * _ONE // (len(labels) - 1)
    return counts


def alpha(sums: Counts, level: Level = "nominal") -> Estimate:
    def disagreement(totals: Totals) -> tuple[float, float]:
        margin = _margin(totals, "=")
        values = sum(margin.values())
        if level == "nominal":
            observed = totals.get(DISAGREEING, 0)
            expected = values**2 - sum(count**2 for count in margin.values())
        else:
            distances = _distances(margin, level)
            observed = sum(totals.get(f"~{one} {other}", 0) * far for (one, other), far in distances.items())
            expected = sum(2 * margin[one] * margin[other] * far for (one, other), far in distances.items())
        return observed / _ONE / values, expected / (values * (values - 1))

    return estimate(sums, disagreement)


def _margin(totals: Totals, sign: str) -> Totals:
    return {key[1:]: count for key, count in totals.items() if key[0] == sign}


def _distances(margin: Totals, level: Level) -> dict[tuple[str, str], float]:
    """Squared differences between labels, scaled so that the largest is 1."""
    ranked = sorted(margin, key=float)
    if level == "ordinal":
        reached = accumulate(margin[label] for label in ranked)
        place = {label: top - margin[label] / 2 for label, top in zip(ranked, reached, strict=True)}
    else:
        place = {label: float(label) for label in ranked}
    distances = {
        (one, other): ((place[one] - place[other]) / (place[one] + place[other] if level == "ratio" else 1)) ** 2
        for one, other in combinations(sorted(margin), 2)
    }
    largest = max(distances.values(), default=0) or 1
    return {labels: far / largest for labels, far in distances.items()}
