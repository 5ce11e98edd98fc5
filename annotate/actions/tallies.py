"""Keeps the dashboard's running counts in step with answers. The caller holds `writing(project)`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from itertools import islice

from annotate.actions.contributions import Blocks, dissent, shares
from annotate.models import Annotation, Contribution, Decision, Item, Project, Tally
from annotate.models.tallies import Facet
from learning.agreement import MEASURES, share
from learning.agreement_intervals import with_products

_SCOPES_PER_QUERY = 900


def retally(project: Project, item: Item, annotations: Sequence[Annotation]) -> None:
    """Replaces what the item adds to the counts, given all of its annotations."""
    retally_many(project, {item: annotations})


def retally_many(project: Project, annotations: Mapping[Item, Sequence[Annotation]]) -> None:
    """The same for a batch of a few hundred items, in about as many queries as for one."""
    # Whatever deletes annotations calls `untally`, so an item that has none adds nothing.
    items = [item for item, answers in annotations.items() if answers]
    if not items:
        return
    audited = [item.pk for item in items if item.audit]
    decided = dict(Decision.objects.filter(item__in=audited).values_list("item", "answer")) if audited else {}
    stale = {(old.item_id, old.scope): old for old in Contribution.objects.filter(item__in=items)}
    fresh = []
    for item in items:
        for scope, counts, concern in shares(project.kind, item, annotations[item], decided.get(item.pk)):
            old = stale.get((item.pk, scope))
            if old and old.counts == counts:
                del stale[item.pk, scope]
            else:
                fresh.append(
                    Contribution(project_id=project.pk, item_id=item.pk, scope=scope, counts=counts, concern=concern)
                )
    _exchange(project, list(stale.values()), fresh)


def untally(project: Project, item_ids: Collection[int]) -> None:
    """Takes back all that these items add to the counts."""
    _exchange(project, list(Contribution.objects.filter(item__in=item_ids)), [])


def _exchange(project: Project, stale: Sequence[Contribution], fresh: Iterable[Contribution]) -> None:
    changes = defaultdict(list)
    for sign, contributions in ((-1, stale), (1, fresh)):
        for contribution in contributions:
            changes[contribution.scope].append((sign, contribution.counts))
    if stale:
        Contribution.objects.filter(pk__in=[old.pk for old in stale]).delete()
    Contribution.objects.bulk_create(fresh)
    waiting = iter(changes.items())
    while batch := dict(islice(waiting, _SCOPES_PER_QUERY)):
        _apply(project, batch)


def _apply(project: Project, changes: Mapping[str, Sequence[tuple[int, Blocks]]]) -> None:
    stored = Tally.objects.filter(project=project, scope__in=changes).values_list("scope", "items", "counts")
    before = {scope: (items, counts) for scope, items, counts in stored}
    kept, emptied = [], []
    for scope, steps in changes.items():
        items, counts = before.get(scope, (0, {}))
        for sign, blocks in steps:
            items += sign
            _add(counts, blocks, sign)
        if items:
            facet, _, key = scope.partition(":")
            concern = _concern(project, facet, key, counts)
            kept.append(Tally(project=project, scope=scope, facet=facet, items=items, counts=counts, concern=concern))
        else:
            emptied.append(scope)
    Tally.objects.bulk_create(
        kept, update_conflicts=True, unique_fields=["project", "scope"], update_fields=["items", "counts", "concern"]
    )
    if emptied:
        Tally.objects.filter(project=project, scope__in=emptied).delete()


def _add(total: Blocks, blocks: Blocks, sign: int) -> None:
    for block, counts in blocks.items():
        sums = total.setdefault(block, {})
        for key, count in (with_products(counts) if block in MEASURES else counts).items():
            sums[key] = sums.get(key, 0) + sign * count
            if not sums[key]:
                del sums[key]
        if not sums:
            del total[block]


def _concern(project: Project, facet: str, key: str, counts: Blocks) -> float:
    if facet == Facet.DAY:
        # The latest first, so that one index orders every list.
        return date.fromisoformat(key).toordinal()
    if facet == Facet.NAME:
        return dissent(counts)
    if facet in (Facet.EVENT, Facet.PERSON, Facet.PAIR):
        # By the top of the interval, so that one bad item does not outrank a hundred poor ones.
        best = share(counts.get(project.kind.scoreboard.ranking, {})).high
        return 0 if best is None else round(1 - best, 6)
    return 0
