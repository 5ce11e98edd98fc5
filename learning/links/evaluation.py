"""Scores for linking. They are counts that add up; nothing to score is `None`, not 0."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from learning.links.place import FINE_TYPES, RUNGS, Place, distance_km, point_of, right_place, same_place

CUTOFFS = (1, 3, 5)
DISTANCES_KM = (1, 25, 161)
LEVELS = ("country", "state", "county", "city", "street", "poi")  # Suwaileh's thesis, table 5.1.
_BINS = 10


@dataclass
class Scores:
    sums: dict[str, float] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Scores") -> "Scores":
        counts = self.counts + other.counts
        return Scores({name: self.sums.get(name, 0) + other.sums.get(name, 0) for name in counts}, counts)

    def mean(self, name: str) -> float | None:
        """Of "right", "right/fine", "right/coarse", "right/TYPE", "abstains", "km/25", "mrr@3" or "mrr@3/LEVEL"."""
        return self.sums[name] / self.counts[name] if self.counts[name] else None

    @property
    def calibration_error(self) -> float | None:
        """How far confidence is from the share of first candidates that are right, over bins of confidence."""
        gaps = sum(abs(self.sums.get(f"gap/{tenth}", 0)) for tenth in range(_BINS))
        return gaps / self.counts["right"] if self.counts["right"] else None


def score(
    ranked: Sequence[Place], gold: Place, mention_type: str = "", *, abstains: bool = False, confidence: float = 0
) -> Scores:
    """One mention. An abstention is wrong at every distance, but its candidates still have their ranks."""
    kind = mention_type or gold["type"]
    answer = None if abstains or not ranked else ranked[0]
    grain = "fine" if kind in FINE_TYPES else "coarse"
    values = dict.fromkeys(["right", f"right/{grain}", f"right/{kind}"], float(right_place(answer, gold, kind)))
    for km in DISTANCES_KM:
        values[f"km/{km}"] = answer is not None and distance_km(point_of(answer), point_of(gold)) <= km
    hits = {"": [right_place(place, gold, kind) for place in ranked]}
    values["abstains"] = answer is None
    values[f"gap/{min(int(confidence * _BINS), _BINS - 1)}"] = any(hits[""][:1]) - confidence
    for depth, level in enumerate(LEVELS, 1):
        if _components(gold)[depth - 1]:
            hits[f"/{level}"] = [_agrees(place, gold, depth) for place in ranked]
    for level, found in hits.items():
        for cutoff in CUTOFFS:
            values[f"mrr@{cutoff}{level}"] = 1 / (found.index(True) + 1) if any(found[:cutoff]) else 0
    return Scores(values, Counter(values.keys()))


def figures(scores: Scores) -> dict[str, Any]:
    """Each with the number of mentions that it is a mean over, so that files can be pooled."""

    def right(name: str) -> dict[str, Any]:
        return {"mentions": scores.counts[name], "right_place": scores.mean(name)}

    def ranks(level: str) -> dict[str, Any]:
        means = {f"mrr@{cutoff}": scores.mean(f"mrr@{cutoff}{level}") for cutoff in CUTOFFS}
        return {"mentions": scores.counts[f"mrr@1{level}"], **means}

    return {
        **right("right"),
        "coarse": right("right/coarse"),
        "fine": right("right/fine"),
        "types": {kind: right(f"right/{kind}") for kind in RUNGS if scores.counts[f"right/{kind}"]},
        "abstains": scores.mean("abstains"),
        "calibration_error": scores.calibration_error,
        "within_km": {str(km): scores.mean(f"km/{km}") for km in DISTANCES_KM},
        "ranks": {"place": ranks(""), **{level: ranks(f"/{level}") for level in LEVELS}},
    }


def table(scores: Scores) -> str:
    """The same figures, as lines of text."""

    def line(title: str, *names: str) -> str:
        means = ("-" if (mean := scores.mean(name)) is None else f"{mean:.3f}" for name in names)
        return f"{title:20}{scores.counts[names[0]]:>9,}" + "".join(f"{mean:>8}" for mean in means)

    lines = [f"{'':20}{'mentions':>9}", line("Right place", "right"), line("  coarse", "right/coarse")]
    lines.append(line("  fine-grained", "right/fine"))
    lines += [line(f"    {kind}", f"right/{kind}") for kind in RUNGS if kind in FINE_TYPES]
    lines += [line(f"Within {km} km", f"km/{km}") for km in DISTANCES_KM]
    lines.append(line("Abstains", "abstains"))
    if scores.calibration_error is not None:
        lines.append(f"{'Calibration error':29}{scores.calibration_error:8.3f}")
    lines.append(f"{'MRR':29}" + "".join(f"{f'@{cutoff}':>8}" for cutoff in CUTOFFS))
    for level in ("", *(f"/{level}" for level in LEVELS)):
        lines.append(line(f"  {level[1:] or 'right place'}", *(f"mrr@{cutoff}{level}" for cutoff in CUTOFFS)))
    return "\n".join(lines)


def _agrees(place: Place, gold: Place, depth: int) -> bool:
    """It is the gold place, or has each part of the gold address down to this level."""
    pairs = list(zip(_components(place), _components(gold), strict=True))[:depth]
    return same_place(place, gold) or all(ours == theirs for ours, theirs in pairs if theirs)


def _components(place: Place) -> list[str]:
    return [place["country_code"], place["region"], *(place["parts"].get(level, "").casefold() for level in LEVELS[2:])]
