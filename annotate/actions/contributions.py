"""Works out what one item adds to each tally, from a kind's `compare`, `units` and scoreboard alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import combinations

from annotate.kinds.base import Answer, Comparison, Kind, Unit
from annotate.models import Annotation, Item, Reason
from annotate.models.tallies import Facet, name_scope
from annotate.privacy import mask
from learning.agreement import alpha_counts, cohen_counts, fleiss_counts, share_counts
from learning.agreement_intervals import Counts

Blocks = dict[str, dict[str, int]]
Share = tuple[str, Blocks, float]  # Scope, counts and concern.


@dataclass(frozen=True)
class _Side:
    member: int
    blind: bool
    answer: Answer
    units: dict[str, Unit]  # By key.


@dataclass(frozen=True)
class _Pair:
    first: _Side
    second: _Side
    comparison: Comparison

    def seen_by(self, member: int) -> "_Pair":
        return self if self.first.member == member else _Pair(self.second, self.first, self.comparison)

    @property
    def labels(self) -> list[tuple[str, str]]:
        """Of the units that both have."""
        theirs = self.second.units
        return [(unit.label, theirs[key].label) for key, unit in self.first.units.items() if key in theirs]


def shares(kind: Kind, item: Item, annotations: Sequence[Annotation], decided: Answer | None) -> Iterator[Share]:
    """`decided` is the item's decision, which only matters in the audit stream."""
    opinions = sorted((each for each in annotations if each.is_opinion), key=lambda each: each.member_id)
    sides = [_side(kind, each.answer or {}, each.member_id, each.suggestion is None) for each in opinions]
    yield from _work(item, opinions)
    if kind.named:
        yield from _names(kind, item, sides)
    if len(sides) > 1:
        pairs = [_Pair(one, other, kind.compare(one.answer, other.answer)) for one, other in combinations(sides, 2)]
        day = max(each.created_at for each in opinions).astimezone(UTC).date()
        whole = _compared(kind, pairs, sides)
        for scope in (Facet.ALL.scope(), Facet.EVENT.scope(item.post.event_id), Facet.DAY.scope(day)):
            yield scope, *whole
        yield from _slices(kind, pairs)
        if kind.closed_labels:
            yield from _cells(pairs)
    if item.audit and item.suggestion is not None and decided is not None:
        judged = _Pair(_side(kind, item.suggestion), _side(kind, decided), kind.compare(item.suggestion, decided))
        yield Facet.AUDIT.scope(), *_compared(kind, [judged])


def _side(kind: Kind, answer: Answer, member: int = 0, blind: bool = True) -> _Side:
    return _Side(member, blind, answer, {unit.key: unit for unit in kind.units(answer)})


def _compared(kind: Kind, pairs: Sequence[_Pair], everyone: Sequence[_Side] = ()) -> tuple[Blocks, float]:
    """Fleiss' kappa and alpha are about a group, so they are counted only where `everyone` is given."""
    units, exact, overlapping, same = (
        sum(getattr(pair.comparison, name) for pair in pairs) for name in ("units", "exact", "overlapping", "same")
    )
    concern = 1 - Comparison(units, exact, overlapping, same).score
    if count := kind.scoreboard.count:
        of_group = kind.scoreboard.count_group([side.answer for side in everyone])
        return _without_zeros(**count([(pair.first.answer, pair.second.answer) for pair in pairs]), **of_group), concern
    labels = [both for pair in pairs for both in pair.labels]
    votes = defaultdict(list)
    for side in everyone:
        for key, unit in side.units.items():
            votes[key].append(unit.label)
    blocks = _without_zeros(
        span_f1=share_counts(exact, units),
        overlap_f1=share_counts(overlapping, units),
        typed_f1=share_counts(same, units),
        identical=share_counts(sum(pair.comparison.identical for pair in pairs), len(pairs)),
        observed=share_counts(sum(one == other for one, other in labels), len(labels)),
        cohen=cohen_counts(labels),
        fleiss=fleiss_counts(votes.values()),
        alpha=alpha_counts(votes.values()),
    )
    return blocks, concern


def _slices(kind: Kind, pairs: Iterable[_Pair]) -> Iterator[Share]:
    by_scope = defaultdict(list)
    for pair in pairs:
        members = pair.first.member, pair.second.member
        by_scope[Facet.PAIR.scope(*members)].append(pair)
        by_scope[Facet.SIGHT.scope("blind" if pair.first.blind and pair.second.blind else "suggested")].append(pair)
        for member in members:
            by_scope[Facet.PERSON.scope(member)].append(pair.seen_by(member))
    for scope, within in by_scope.items():
        yield scope, *_compared(kind, within)


def _cells(pairs: Iterable[_Pair]) -> Iterator[Share]:
    cells: Counter[tuple[str, ...]] = Counter()
    for pair in pairs:
        both = pair.first.units, pair.second.units
        for key in both[0].keys() | both[1].keys():
            cells[tuple(sorted(units[key].label if key in units else "" for units in both))] += 1
    for (one, other), count in cells.items():
        yield Facet.CELL.scope(one, other), {"cell": {"pairs": count}}, count * (one != other)


def _names(kind: Kind, item: Item, sides: Sequence[_Side]) -> Iterator[Share]:
    by_name = defaultdict(list)
    for side in sides:
        for unit in side.units.values():
            by_name[unit.name].append(unit)
    masked = mask(item.post.text)
    public = set(by_name)
    if masked != item.post.text:
        public = {unit.name for side in sides for unit in kind.units(kind.requote(side.answer, masked))}
    for name, units in by_name.items():
        labels = Counter(unit.label for unit in units)
        unmarked = len(sides) * len({unit.key for unit in units}) - len(units)
        blocks = _without_zeros(
            name={name: 1}, labels=labels, posts={"public": int(name in public)}, answers={"unmarked": unmarked}
        )
        yield name_scope(item.post.event_id, name), blocks, dissent(blocks)


def dissent(name: Blocks) -> float:
    """Answers against a name's commonest label. Answers that left it unmarked only break ties."""
    labels, unmarked = name["labels"].values(), name.get("answers", {}).get("unmarked", 0)
    return sum(labels) - max(labels) + unmarked / (unmarked + 1)


def _work(item: Item, opinions: Sequence[Annotation]) -> Iterator[Share]:
    if opinions:
        yield Facet.EFFORT.scope("all"), {"members": {str(each.member_id): 1 for each in opinions}}, 0
    given = [each for each in opinions if each.reason != Reason.IMPORTED]
    if opinions and item.state == Item.State.STARTED:
        yield Facet.EFFORT.scope("open"), {"effort": {"answers": len(opinions)}}, 0
    elif needed := sum(not each.extra for each in given):
        yield Facet.EFFORT.scope("closed"), {"effort": {"answers": needed}}, 0
    by_day: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for when in (each.created_at.astimezone(UTC) for each in given):
        by_day[Facet.PACE.scope(when.date())][str(60 * when.hour + when.minute)] += 1
    for scope, minutes in by_day.items():
        yield scope, {"minutes": dict(minutes)}, 0


def _without_zeros(**blocks: Counts) -> Blocks:
    kept = {block: {key: count for key, count in counts.items() if count} for block, counts in blocks.items()}
    return {block: counts for block, counts in kept.items() if counts}
