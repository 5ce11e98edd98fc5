"""Keeps the dashboard's running counts in step with answers. The caller holds `writing(project)`."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from annotate.actions.bulk import insert_rows, update_rows
from annotate.actions.contributions import Blocks, dissent, shares
from annotate.models import Annotation, Contribution, Decision, Item, Project, Tally
from annotate.models.tallies import Facet
from annotate.queries.prepared import prepared
from learning.agreement import share
from learning.agreement_intervals import with_products

_SCOPES_PER_QUERY = 900
_PLAIN = (Facet.CELL, Facet.NAME, Facet.PACE, Facet.EFFORT)  # The others hold measures, whose intervals need products.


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
    decided = dict(_decided(audited)) if audited else {}
    stale = {(old.item_id, old.scope): old for old in _contributions([item.pk for item in items])}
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
    _exchange(project, _contributions(list(item_ids)), [])


@prepared
def _decided(item_ids: list[int]) -> QuerySet[Decision, tuple[int, Any]]:
    return Decision.objects.filter(item__in=item_ids).values_list("item", "answer")


@prepared
def _contributions(item_ids: list[int]) -> QuerySet[Contribution]:
    return Contribution.objects.filter(item__in=item_ids)


@prepared
def _tallies(project: Project, scopes: list[str]) -> QuerySet[Tally]:
    return Tally.objects.filter(project=project, scope__in=scopes)


def _columns(rows: Sequence[Contribution | Tally], *names: str) -> dict[str, list[Any]]:
    return {name: [row.serializable_value(name) for row in rows] for name in names}


def _exchange(project: Project, stale: Sequence[Contribution], fresh: Sequence[Contribution]) -> None:
    changes = defaultdict(list)
    for sign, contributions in ((-1, stale), (1, fresh)):
        for contribution in contributions:
            changes[contribution.scope].append((sign, contribution.counts))
    if stale:
        Contribution.objects.filter(pk__in=[old.pk for old in stale]).delete()
    insert_rows(Contribution, _columns(fresh, "item", "scope", "counts", "concern"), project=project.pk)
    waiting = iter(changes.items())
    while batch := dict(islice(waiting, _SCOPES_PER_QUERY)):
        _apply(project, batch)


def _apply(project: Project, changes: Mapping[str, Sequence[tuple[int, Blocks]]]) -> None:
    stored = {tally.scope: tally for tally in _tallies(project, list(changes))}
    new: list[Tally] = []
    kept: list[Tally] = []
    emptied = []
    for scope, steps in changes.items():
        facet, _, key = scope.partition(":")
        tally = stored.get(scope) or Tally(scope=scope, facet=facet)
        for sign, blocks in steps:
            tally.items += sign
            _add(tally.counts, blocks, sign, plain=facet in _PLAIN)
        if tally.items:
            tally.concern = _concern(project, facet, key, tally.counts)
            (kept if tally.pk else new).append(tally)
        else:
            emptied.append(scope)
    insert_rows(Tally, _columns(new, "scope", "facet", "items", "counts", "concern"), project=project.pk)
    update_rows(Tally, [tally.pk for tally in kept], _columns(kept, "items", "counts", "concern"))
    if emptied:
        Tally.objects.filter(project=project, scope__in=emptied).delete()


def _add(total: Blocks, blocks: Blocks, sign: int, *, plain: bool) -> None:
    for block, counts in blocks.items():
        sums = total.setdefault(block, {})
        for key, count in (counts if plain else with_products(counts)).items():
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
