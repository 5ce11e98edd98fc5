"""Link once: keeps an item's namesakes in step with its decision. The caller holds `writing(project)`."""

from collections.abc import Collection, Mapping, Sequence

from annotate.actions.bulk import insert_rows, update_rows
from annotate.jobs.scheduling import enqueue
from annotate.kinds.base import Answer
from annotate.models import CHECKS, NAMED, Annotation, Decision, Item, PastDecision, Project, Queue
from annotate.queries.namesakes import Offer, offer_of, opinions_on, within_reach

BATCH = 200  # Namesakes looked at within an answer's own request, and then in each step of the job.
_LEADING = (Item.Sharing.DUE, Item.Sharing.OFFERED, Item.Sharing.LATE)


def reconsider(project: Project, item: Item, *, replaced: bool = False, handed: bool = False) -> None:
    """Call it once an item is settled or `handed` out. `replaced` says that its decision has changed."""
    item.refresh_from_db(fields=["sharing", "apart"])
    leading = item.sharing in _LEADING
    offer = offer_of(project, item) if replaced or leading else None
    # Someone who agreed with a standing decision can add exceptions without changing it.
    narrowed = offer and item.followers.filter(item__in=offer.exceptions).exists()
    if narrowed or (replaced and (offer or leading)):
        _mark(item, Item.Sharing.DUE)
        if spread(project, item) is not None:
            enqueue(project, "spread", Queue.HEAVY)
    elif not leading:
        _mark(item, Item.Sharing.AWAITED if handed and not item.apart else _at_rest(project, item))


def set_apart(project: Project, item: Item, apart: bool) -> None:
    """Stops the item from following its namesakes or leading them, or lets it again."""
    if apart and Decision.objects.filter(item=item, method=Decision.Method.PROPAGATED).exists():
        take_back(project, item)
    project.clock += 1
    item.apart, item.changed = apart, project.clock
    item.save(update_fields=["apart", "changed"])
    reconsider(project, item, replaced=True)
    if not apart:
        offer_to_newcomers(project, [item.fingerprint])


def offer_to_newcomers(project: Project, fingerprints: Collection[int]) -> None:
    """In the background, so that an import can first give them their own decisions."""
    offers = project.items.filter(NAMED, sharing=Item.Sharing.OFFERED, fingerprint__in=fingerprints)
    if offers.update(sharing=Item.Sharing.LATE):
        enqueue(project, "spread", Queue.HEAVY)


def spread(project: Project, source: Item, after: int = 0) -> int | None:
    """Brings one batch of namesakes into line. Returns the id to go on after, or None once that was the last."""
    offer = offer_of(project, source)
    reach = within_reach(source).filter(pk__gt=after).select_related("decision")
    others = []
    if source.sharing == Item.Sharing.LATE:
        reach, others = reach.filter(decision=None), _other_offers(project, source)
    batch = list(reach.defer("options")[:BATCH])
    changes: dict[Item, Answer | None] = {}
    for item in batch:
        old = item.decision.answer if hasattr(item, "decision") else None
        new = None
        if offer and item.pk not in offer.exceptions and offer.suits(item):
            contested = old is None and any(_contests(project, other, offer, item) for other in others)
            new = None if contested else offer.rule.copy(offer.answer, item.span)
        if new != old:
            changes[item] = new
    _store(project, source, changes)
    if len(batch) == BATCH:
        return batch[-1].pk
    _mark(source, Item.Sharing.OFFERED if offer else _at_rest(project, source))
    return None


def take_back(project: Project, follower: Item) -> None:
    """Undoes one propagated decision."""
    _store(project, None, {follower: None})
    follower.refresh_from_db()


def _other_offers(project: Project, source: Item) -> list[Offer]:
    leading = project.items.filter(NAMED, sharing__in=_LEADING, fingerprint=source.fingerprint).exclude(pk=source.pk)
    return [offer for item in leading if (offer := offer_of(project, item))]


def _contests(project: Project, other: Offer, offer: Offer, item: Item) -> bool:
    """Nobody saw a newcomer in a preview, so where people have given its name two meanings, it goes to a person."""
    if project.kind.compare(other.answer, offer.answer).identical:
        return item.pk in other.exceptions
    return item.pk not in other.exceptions and other.suits(item)


def _at_rest(project: Project, item: Item) -> Item.Sharing:
    rule = project.kind.share_rule
    if not rule or item.state in (Item.State.FRESH, Item.State.DECIDED) or item.apart or item.withdrawn:
        return Item.Sharing.NONE
    held = item.holds.filter(expires_at__isnull=False).exclude(reason__in=CHECKS).exists()
    awaited = held or any(rule.exceptions(answer, item.span) is not None for answer in opinions_on(item))
    return Item.Sharing.AWAITED if awaited else Item.Sharing.NONE


def _mark(item: Item, sharing: Item.Sharing) -> None:
    if item.sharing != sharing:
        item.sharing = sharing
        item.save(update_fields=["sharing"])


def _store(project: Project, source: Item | None, changes: Mapping[Item, Answer | None]) -> None:
    """What `settle` does, for many items at once that nobody has an opinion on."""
    if not changes:
        return
    old = [item.decision for item in changes if hasattr(item, "decision")]
    kept = {name: [getattr(decision, name) for decision in old] for name in ("answer", "made_at")}
    insert_rows(PastDecision, {"item": [each.pk for each in old], **kept}, method=Decision.Method.PROPAGATED)
    Decision.objects.filter(pk__in=[each.pk for each in old]).delete()
    new = {item.pk: answer for item, answer in changes.items() if answer}
    columns: dict[str, Sequence[object]] = {"item": list(new), "answer": list(new.values())}
    insert_rows(Decision, columns, method=Decision.Method.PROPAGATED, source=source and source.pk)

    # Someone whose hold had lapsed may have skipped one since. It must go to the others, and not back to them.
    skipped = set(Annotation.objects.filter(item__in=[each.pk for each in old]).values_list("item", flat=True))
    open_again = [pk for pk in skipped if pk not in new]
    states = [(Item.State.DECIDED if answer else Item.State.FRESH).value for answer in changes.values()]
    ticks = range(project.clock + 1, project.clock + len(changes) + 1)
    update_rows(Item, [item.pk for item in changes], {"changed": ticks, "state": states, "rank": [None] * len(states)})
    Item.objects.filter(pk__in=open_again).update(state=Item.State.STARTED, vacancies=1, opened=project.clock)
    project.clock += len(changes)
    project.decided_count += len(new) - len(old)
