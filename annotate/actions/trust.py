"""The quiz, hidden gold questions, and the trust score that comes of them."""

from django.utils.translation import gettext as _

from annotate.actions.dice import dice
from annotate.actions.locking import announce, writing
from annotate.actions.overlap import is_doubted, team_changed
from annotate.errors import Refused
from annotate.jobs.scheduling import enqueue
from annotate.models import CHECKS, Annotation, Change, Hold, Item, Member, Project, Queue, Reason, Role
from annotate.models.people import PRIOR_CHECKS, PRIOR_TRUST
from annotate.queries.access import Actor, authorise
from annotate.queries.authors import as_suggested
from annotate.queries.candidates import Finder
from annotate.queries.media import has_clip
from annotate.queries.models import serving_version

TRAP_SHARE = 0.5
TRUST_WINDOW = 30  # Trust follows this many recent questions, so that it can fall and recover.
MIN_CHECKS_TO_PAUSE = 8  # Fewer would pause careful people for bad luck.


def quiz_questions_left(project: Project, member: Member) -> int | None:
    """How many more to hand out, or None if the member is not sitting the quiz."""
    if member.standing != Member.Standing.NEW or member.is_reviewer or not project.quiz_length:
        return None
    asked = member.annotations.filter(reason=Reason.QUIZ, pk__gt=member.checked_after).count()
    held = member.holds.filter(reason=Reason.QUIZ, expires_at__isnull=False).count()
    unanswered = project.items.filter(gold=True).exclude(annotations__member=member).count()
    left = min(project.quiz_length - asked, unanswered)
    return max(0, left - held) if left > 0 else None


def pose(project: Project, member: Member, item: Item, reason: Reason, instead_of: Item | None = None) -> Hold:
    """A gold question that looks like any other item: blind as often, and otherwise with a suggestion.

    If a script gave the suggestion for the item whose turn it takes, its own looks like a script's.
    """
    hold = Hold(item=item, member=member, reason=reason)
    version = serving_version(project)
    # A key has no scores for a clip's frames, and a suggestion without them would give the question away.
    telling = project.kind.reads_captions and has_clip(item.post_id)
    scripted = instead_of is not None and instead_of.predictions.exists()
    if (scripted or (version and not telling)) and dice.random() >= project.audit_share:
        kind = project.kind
        right, wrong = kind.disguise(kind.tidy(item.decision.answer), item.span), None
        if dice.random() < TRAP_SHARE:
            rivals = Finder(project, item).candidates() if kind.uses_places else []
            wrong = kind.spoil(right, item.post.text, project.codes, dice, rivals)
        hold.trap, shown = wrong is not None, wrong or right
        if scripted:
            hold.suggestion = kind.tidy(shown)
        else:
            hold.suggestion, hold.version = as_suggested(item, shown) if kind.by_author else shown, version
    return hold


def mark(project: Project, annotation: Annotation) -> None:
    """Scores an answer to a quiz or gold question, and updates its author's standing. Under `writing(project)`."""
    _score(project, annotation)
    member = annotation.member
    quiz_over = annotation.reason == Reason.QUIZ and quiz_questions_left(project, member) is None
    _update_trust(project, member, quiz_over=quiz_over)


def score_again(project: Project, item: Item) -> None:
    """Scores again after the item's key was changed or withdrawn. Under `writing(project)`."""
    for annotation in item.annotations.filter(reason__in=CHECKS).select_related("member"):
        annotation.item = item
        _score(project, annotation)
        _update_trust(project, annotation.member, quiz_over=False)


def resume(actor: Actor, member: Member) -> None:
    """Gives a paused member a clean slate, starting with the quiz if there is one."""
    authorise(actor, member.project, Role.LEAD)
    with writing(member.project) as project:
        latest = member.annotations.order_by("-pk").first()
        member.checked_after, member.standing = latest.pk if latest else 0, Member.Standing.NEW
        member.save(update_fields=["checked_after"])
        _update_trust(project, member, quiz_over=False)
        team_changed(project)
        announce(project, Change.Topic.MEMBERS)


def set_gold(actor: Actor, item: Item, gold: bool) -> None:
    """Makes an item's decision the key to a gold question, or withdraws the question and its marks."""
    authorise(actor, item.project, Role.LEAD)
    with writing(item.project) as project:
        item.refresh_from_db()
        if gold and not (hasattr(item, "decision") and item.decision.pinned):
            raise Refused(_("Only an imported or adjudicated decision can be the key to a gold question."))
        item.gold = gold
        item.save(update_fields=["gold"])
        score_again(project, item)


def draw_gold(actor: Actor, project: Project, count: int) -> int:
    """Makes gold questions of up to `count` more imported or adjudicated decisions, and says how many."""
    authorise(actor, project, Role.LEAD)
    with writing(project):
        # `repeat__in` is looked up in the index, where `repeat=False` would scan.
        decided = project.items.filter(state=Item.State.DECIDED, repeat__in=[False])
        keys = decided.filter(gold=False, decision__method__in=["imported", "adjudicated"])
        return Item.objects.filter(pk__in=list(keys.order_by("draw").values_list("pk", flat=True)[:count])).update(
            gold=True
        )


def _score(project: Project, annotation: Annotation) -> None:
    item = annotation.item
    if not item.gold or not hasattr(item, "decision"):
        annotation.score = None
    elif annotation.answer is None:
        annotation.score = 0 if annotation.reason == Reason.QUIZ else None
    elif _fell_for_trap(project, annotation):
        annotation.score = 0
    else:
        annotation.score = project.kind.compare(annotation.answer, item.decision.answer).score
    annotation.save(update_fields=["score"])


def _fell_for_trap(project: Project, annotation: Annotation) -> bool:
    if not annotation.trap or annotation.answer is None or annotation.suggestion is None:
        return False
    compare = project.kind.compare
    # A key that was corrected since may have made the suggestion right.
    wrong = not compare(annotation.suggestion, annotation.item.decision.answer).identical
    return wrong and compare(annotation.answer, annotation.suggestion).identical


def _update_trust(project: Project, member: Member, *, quiz_over: bool) -> None:
    was_doubted = is_doubted(member)
    marked = member.annotations.filter(reason__in=CHECKS, score__isnull=False, pk__gt=member.checked_after)
    checks = list(marked.select_related("item__decision").order_by("-pk")[:TRUST_WINDOW])
    total = sum(check.score or 0 for check in checks)
    member.checks = len(checks)
    member.trust = (total + PRIOR_TRUST * PRIOR_CHECKS) / (member.checks + PRIOR_CHECKS)
    member.traps = sum(check.trap for check in checks)
    member.traps_accepted = sum(_fell_for_trap(project, check) for check in checks)

    before = member.standing
    if member.trust < project.min_trust and (quiz_over or member.checks >= MIN_CHECKS_TO_PAUSE):
        if quiz_over or quiz_questions_left(project, member) is None:
            member.standing = Member.Standing.PAUSED
    elif quiz_over and member.checks >= min(project.quiz_length, TRUST_WINDOW):
        # With too few gold questions they work meanwhile, and finish the quiz when there are more.
        member.standing = Member.Standing.QUALIFIED
    member.save(update_fields=["checks", "trust", "traps", "traps_accepted", "standing"])
    if is_doubted(member) and not was_doubted:
        # What they decided alone needs a second opinion.
        enqueue(project, "resettle", Queue.HEAVY, str(member.pk))
    if member.standing != before:
        announce(project, Change.Topic.MEMBERS)
