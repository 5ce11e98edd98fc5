"""Hands items to people. Everything here runs under `writing(project)`, so no place is given twice."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from annotate.actions.decisions import settle
from annotate.actions.dice import dice
from annotate.actions.locking import writing
from annotate.actions.overlap import answers_wanted
from annotate.actions.propagation import reconsider
from annotate.actions.trust import pose, quiz_questions_left
from annotate.models import CHECKS, Annotation, AuditDraw, Hold, Item, Member, Project, Reason
from annotate.queries.namesakes import names_in_hand

# Enough for the answers of a short outage to wait in a browser, too few to hoard a queue.
MAX_HOLDS = 20
PAUSED = "Your labelling is paused. Ask a lead of this project to look at it with you."


@dataclass(frozen=True)
class Hand:
    holds: list[Hold]
    waiting: str  # Why there are none, when there are none.


def next_items(member: Member, count: int = 1, exclude: Collection[int] = ()) -> Hand:
    """Renews the member's holds, oldest first, and adds to them until `count` are outside the item ids `exclude`."""
    with writing(member.project) as project:
        now = timezone.now()
        release(project, Hold.objects.filter(member__project=project, expires_at__lt=now))
        if "grid_confidence" in project.kind.options:
            release(project, member.holds.filter(in_grid=True))  # They have left the grid.
        if is_paused(member):
            return Hand([], PAUSED)
        expiry = now + timedelta(minutes=project.hold_minutes)
        live = member.holds.filter(expires_at__isnull=False)
        held = list(live.select_related("item__post", "version").order_by("pk"))
        if held:
            live.update(expires_at=expiry)
        holds = [hold for hold in held if hold.item_id not in exclude][:count]
        for kept in holds:
            _catch_up(kept)
        for _ in range(min(count - len(holds), MAX_HOLDS - len(held))):
            hold = _choose(project, member)
            if hold is None:
                break
            # A lapsed hold on the same item gives way, and the new one goes to the back of the line.
            member.holds.filter(item=hold.item).delete()
            hold.expires_at = expiry
            hold.save()
            holds.append(hold)
        return Hand(holds, "" if holds else _why_waiting(project, member, held))


def release(project: Project, holds: QuerySet[Hold]) -> None:
    """Lets the holds lapse, so that their items can go to others."""
    for hold in list(holds.filter(expires_at__isnull=False)):
        hold.expires_at = None
        hold.save(update_fields=["expires_at"])
        if hold.reason not in CHECKS:
            settle(project, hold.item)


def _catch_up(hold: Hold) -> None:
    """Gives a hold that was made before the model was ready the suggestion that has come since."""
    if hold.reason in (Reason.UNRANKED, Reason.OVERLAP) and hold.suggestion is None and hold.item.version_id:
        hold.suggestion, hold.version = hold.item.suggestion, hold.item.version
        hold.save(update_fields=["suggestion", "version"])


def is_paused(member: Member) -> bool:
    """Reads their standing afresh."""
    member.refresh_from_db(fields=["standing", "excluded", "active", "checked_after", "checks"])
    return member.excluded or not member.active or member.standing == Member.Standing.PAUSED


def unseen_by(project: Project, member: Member) -> QuerySet[Item]:
    return project.items.select_related("post", "version").filter(
        ~Exists(Annotation.objects.filter(item=OuterRef("pk"), member=member)),
        ~Exists(Hold.objects.filter(item=OuterRef("pk"), member=member, expires_at__isnull=False)),
    )


def _choose(project: Project, member: Member) -> Hold | None:
    if (left := quiz_questions_left(project, member)) is not None:
        key = _lottery(unseen_by(project, member).filter(gold=True)) if left else None
        return pose(project, member, key, Reason.QUIZ) if key else None

    # Django takes longer to build a wide query than the database to run it, and most projects have no vacancy.
    any_vacant = project.items.filter(vacancies__gt=0).exists()
    vacant = unseen_by(project, member).filter(vacancies__gt=0).order_by("pk").first() if any_vacant else None
    item, reason = (vacant, Reason.OVERLAP) if vacant else _first_fresh(project)
    if item is None:
        return None
    # Only while real work remains: gold questions alone would be effort for nothing.
    return gold_question(project, member) or take(project, member, item, reason)


def gold_question(project: Project, member: Member) -> Hold | None:
    """Now and then, a hidden one. The hold is not saved."""
    due = not member.is_reviewer and dice.random() < project.gold_share
    key = _lottery(unseen_by(project, member).filter(gold=True)) if due else None
    return pose(project, member, key, Reason.GOLD) if key else None


def take(project: Project, member: Member, item: Item, reason: Reason) -> Hold:
    """Gives the member a place on an item that is fresh or has a vacancy. The hold is not saved."""
    if item.state == Item.State.FRESH:
        item.state, item.rank, item.audit = Item.State.STARTED, None, reason == Reason.AUDIT
        item.vacancies = answers_wanted(project, item, [])
        if item.audit:
            last_item = project.items.aggregate(last=Max("pk"))["last"]
            AuditDraw(item=item, last_item=last_item, clock=project.clock).save()
            project.audit_wanted = max(0, project.audit_wanted - 1)
    item.vacancies -= 1
    item.save(update_fields=["state", "rank", "audit", "vacancies"])
    if project.kind.share_rule:
        reconsider(project, item, handed=True)
    if item.audit:
        return Hold(item=item, member=member, reason=Reason.AUDIT)
    # The grid chooses its cards by the model's suggestion.
    given = None if reason == Reason.GRID else item.predictions.order_by("pk").last()
    if given and all(unit.label in project.codes for unit in project.kind.units(given.answer)):
        return Hold(item=item, member=member, reason=reason, suggestion=given.answer)
    return Hold(item=item, member=member, reason=reason, suggestion=item.suggestion, version=item.version)


def _first_fresh(project: Project) -> tuple[Item | None, Reason]:
    items = project.items.select_related("post", "version")
    if project.kind.share_rule:
        items = items.exclude(fingerprint__in=names_in_hand(project))
    fresh = items.filter(state=Item.State.FRESH, silvered=False)
    # Silver is audited too, or the audit would be no sample of the pool; but not as the only work, unless a lead asks.
    auditing = project.audit_wanted or (dice.random() < project.audit_share and fresh.exists())
    # `repeat__in` compiles to a comparison, which SQLite looks up in the index; `repeat=False` would scan.
    if auditing and (drawn := _lottery(items.filter(state=Item.State.FRESH, repeat__in=[False]))):
        return drawn, Reason.AUDIT
    if ranked := items.filter(rank__isnull=False).order_by("rank").first():
        return ranked, Reason.RANKED
    return fresh.order_by("repeat", "draw").first(), Reason.UNRANKED


def _lottery(items: QuerySet[Item]) -> Item | None:
    """A random item, by one index look-up. Draws are independent of content, so the pick is too."""
    in_order = items.order_by("draw")
    return in_order.filter(draw__gte=dice.random()).first() or in_order.first()


def _why_waiting(project: Project, member: Member, own: list[Hold]) -> str:
    if own:
        return "Saving your last answers."
    if not project.item_count:
        source = f"they are decided in {project.feed}" if project.feed else "a lead imports some"
        return f"This project has no {project.kind.noun}s yet. They appear here as soon as {source}."
    others = (
        Item.objects.filter(holds__member__project=project, holds__expires_at__isnull=False, state=Item.State.STARTED)
        .exclude(annotations__member=member)
        .distinct()
        .count()
    )
    if others:
        return f"{others:,} held by someone else. What they leave comes to you."
    fresh = project.items.filter(state=Item.State.FRESH)
    if project.kind.share_rule and fresh.filter(silvered=False).exists():
        return "The rest have names that await a second opinion or are being settled. What is left comes to you."
    if fresh.filter(silvered=True).exists():
        return "You have done all that needs a person. The model has labelled the rest, as silver."
    return f"You have done all that there is for you. New {project.kind.noun}s appear here as they arrive."
