"""Hands items to people. Everything here runs under `writing(project)`, so no place is given twice."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.actions.bulk import insert_row, update_row, update_rows
from annotate.actions.decisions import settle
from annotate.actions.dice import dice
from annotate.actions.locking import writing
from annotate.actions.overlap import answers_wanted
from annotate.actions.propagation import reconsider
from annotate.actions.trust import pose, quiz_questions_left
from annotate.models import CHECKS, AuditDraw, Hold, Item, Member, Project, Reason
from annotate.queries import queueing
from annotate.queries.holds import expired, held_by, hold_on
from annotate.queries.prepared import reread

# Enough for the answers of a short outage to wait in a browser, too few to hoard a queue.
MAX_HOLDS = 20
_PASSED_OVER = 100  # Ticks of the clock. Looking through so few vacancies again costs less than noting each.
PAUSED = gettext_lazy("Your labelling is paused. Ask a lead of this project to look at it with you.")


@dataclass(frozen=True)
class Hand:
    holds: list[Hold]
    waiting: str  # Why there are none, when there are none.


def next_items(member: Member, count: int = 1, exclude: Collection[int] = ()) -> Hand:
    """Renews the member's holds, oldest first, and adds to them until `count` are outside the item ids `exclude`."""
    with writing(member.project) as project:
        now = timezone.now()
        release(project, expired(project, now))
        if project.kind.has_grid:
            release(project, [hold for hold in held_by(member) if hold.in_grid])  # They have left the grid.
        if is_paused(member):
            return Hand([], str(PAUSED))
        expiry = now + timedelta(minutes=project.hold_minutes)
        held = held_by(member)
        update_rows(Hold, [hold.pk for hold in held], {"expires_at": [expiry] * len(held)})
        holds = [hold for hold in held if hold.item_id not in exclude][:count]
        for kept in holds:
            _catch_up(kept)
        for __ in range(min(count - len(holds), MAX_HOLDS - len(held))):
            hold = _choose(project, member)
            if hold is None:
                break
            # A lapsed hold on the same item gives way, and the new one goes to the back of the line.
            if lapsed := hold_on(hold.item, member):
                lapsed.delete()
            hold.expires_at = expiry
            insert_row(hold)
            holds.append(hold)
        return Hand(holds, "" if holds else _why_waiting(project, member, held))


def release(project: Project, holds: Iterable[Hold]) -> None:
    """Lets the holds lapse, so that their items can go to others."""
    for hold in [hold for hold in holds if hold.expires_at]:
        hold.expires_at = None
        update_row(hold, "expires_at")
        if hold.reason not in CHECKS:
            settle(project, hold.item)


def _catch_up(hold: Hold) -> None:
    """Gives a hold that was made before the model was ready the suggestion that has come since."""
    if hold.reason in (Reason.UNRANKED, Reason.OVERLAP) and hold.suggestion is None and hold.item.version_id:
        hold.suggestion, hold.version = hold.item.suggestion, hold.item.version
        update_row(hold, "suggestion", "version")


def is_paused(member: Member) -> bool:
    """Reads their standing afresh."""
    reread(member, "standing", "excluded", "active", "checked_after", "checks")
    return member.excluded or not member.active or member.standing == Member.Standing.PAUSED


def _choose(project: Project, member: Member) -> Hold | None:
    if (left := quiz_questions_left(project, member)) is not None:
        key = _lottery(partial(queueing.gold, project, member)) if left else None
        return pose(project, member, key, Reason.QUIZ) if key else None

    vacant = first_vacant(project, member)
    item, reason = (vacant, Reason.OVERLAP) if vacant else _first_fresh(project)
    if item is None:
        return None
    # Only while real work remains: gold questions alone would be effort for nothing.
    return gold_question(project, member, item) or take(project, member, item, reason)


def first_vacant(project: Project, member: Member) -> Item | None:
    """Notes how far it had to look, or someone who runs ahead would pass over all their own answers each time."""
    item = queueing.vacant(project, member, member.passed)
    if (reached := item.opened if item else project.clock) > member.passed + _PASSED_OVER:
        member.passed = reached
        update_row(member, "passed")
    return item


def gold_question(project: Project, member: Member, instead_of: Item | None = None) -> Hold | None:
    """Now and then, a hidden one. The hold is not saved."""
    due = not member.is_reviewer and dice.random() < project.gold_share
    key = _lottery(partial(queueing.gold, project, member)) if due else None
    return pose(project, member, key, Reason.GOLD, instead_of) if key else None


def take(project: Project, member: Member, item: Item, reason: Reason) -> Hold:
    """Gives the member a place on an item that is fresh or has a vacancy. The hold is not saved."""
    if item.state == Item.State.FRESH:
        item.state, item.rank, item.audit = Item.State.STARTED, None, reason == Reason.AUDIT
        item.vacancies, item.opened = answers_wanted(project, item, []), project.clock
        if item.audit:
            last_item = queueing.last_id(project) or item.pk
            AuditDraw(item=item, last_item=last_item, clock=project.clock).save()
            project.audit_wanted = max(0, project.audit_wanted - 1)
    item.vacancies -= 1
    update_row(item, "state", "rank", "audit", "vacancies", "opened")
    if project.kind.share_rule:
        reconsider(project, item, handed=True)
    if item.audit:
        return Hold(item=item, member=member, reason=Reason.AUDIT)
    # The grid chooses its cards by the model's suggestion.
    given = None if reason == Reason.GRID else queueing.last_prediction(item)
    if given and all(unit.label in project.codes for unit in project.kind.units(given.answer)):
        return Hold(item=item, member=member, reason=reason, suggestion=given.answer)
    return Hold(item=item, member=member, reason=reason, suggestion=item.suggestion, version=item.version)


def _first_fresh(project: Project) -> tuple[Item | None, Reason]:
    sharing = bool(project.kind.share_rule)
    # Silver is audited too, or the audit would be no sample of the pool; but not as the only work, unless a lead asks.
    auditing = project.audit_wanted or (dice.random() < project.audit_share and queueing.unranked(project, sharing))
    if auditing and (drawn := _lottery(partial(queueing.original, project, sharing))):
        return drawn, Reason.AUDIT
    if ranked := queueing.ranked(project, sharing):
        return ranked, Reason.RANKED
    return queueing.unranked(project, sharing), Reason.UNRANKED


def _lottery(first_from: Callable[[float], Item | None]) -> Item | None:
    """A random item, by one index look-up. Draws are independent of content, so the pick is too."""
    return first_from(dice.random()) or first_from(0)


def _why_waiting(project: Project, member: Member, own: list[Hold]) -> str:
    if own:
        return _("Saving your last answers.")
    if not project.item_count:
        if project.feed:
            return _("This project has no {nouns} yet. They appear here as soon as they are decided in {feed}.").format(
                nouns=project.kind.nouns, feed=project.feed
            )
        return _("This project has no {nouns} yet. They appear here as soon as a lead imports some.").format(
            nouns=project.kind.nouns
        )
    others = (
        Item.objects.filter(holds__member__project=project, holds__expires_at__isnull=False, state=Item.State.STARTED)
        .exclude(annotations__member=member)
        .distinct()
        .count()
    )
    if others:
        return _("{others:,} held by someone else. What they leave comes to you.").format(others=others)
    fresh = project.items.filter(state=Item.State.FRESH)
    if project.kind.share_rule and fresh.filter(silvered=False).exists():
        return _("The rest have names that await a second opinion or are being settled. What is left comes to you.")
    if fresh.filter(silvered=True).exists():
        return _("You have done all that needs a person. The model has labelled the rest, as silver.")
    return _("You have done all that there is for you. New {nouns} appear here as they arrive.").format(
        nouns=project.kind.nouns
    )
