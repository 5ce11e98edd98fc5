"""What reviewers do with an item. Whatever changes one takes `seen`: its `stamp` as the reviewer saw it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from annotate.actions.answers import checked
from annotate.actions.corrections import send_back
from annotate.actions.decisions import settle_around
from annotate.actions.locking import announce, writing
from annotate.actions.propagation import set_apart
from annotate.actions.trust import score_again, set_gold
from annotate.errors import Forbidden, Refused
from annotate.models import Change, Correction, Decision, Item, Member, Note, Project, Role, Suspect
from annotate.queries.access import Actor, authorise
from annotate.queries.corrections import Proposal, proposals
from annotate.queries.review import is_expert, needs_expert, stamp
from annotate.queries.shown import Shown

MAX_COMMENT = 2000


class Overtaken(Refused):
    """Someone else acted on the item first."""

    status = 409


def adjudicate(actor: Actor, item: Item, answer: object, seen: str, text: str = "") -> None:
    """Decides the item, in whatever state, and so answers any flag or doubt. Later answers do not change it."""
    with _reviewing(actor, item, seen) as (project, reviewer, current):
        decision = Decision(
            item=item, answer=checked(project, item, answer), method=Decision.Method.ADJUDICATED, made_by=reviewer
        )
        settle_around(project, item, current, decision)
        send_back(project, item, reviewer, decision.answer)
        item.refresh_from_db()
        for proposal in proposals(item):
            if proposal.answer and project.kind.compare(proposal.answer, decision.answer).identical:
                _close(proposal)
        _unflag(item)
        Suspect.objects.filter(item=item).update(reviewed=True)
        if text.strip():
            comment(actor, item, text)
        if item.gold:
            score_again(project, item)


def reopen(actor: Actor, item: Item, seen: str) -> None:
    """Withdraws an adjudication. The item goes back to its imported decision, its expert, or the merge rule."""
    with _reviewing(actor, item, seen) as (project, reviewer, current):
        if current is None or current.method != Decision.Method.ADJUDICATED:
            raise Refused(_("Only an adjudicated {noun} can be reopened.").format(noun=project.kind.noun))
        if item.gold:
            raise Refused(_("This decision is the key to a gold question. A lead must withdraw the question first."))
        escalated = needs_expert(item)
        imported = None if escalated else item.past_decisions.filter(method=Decision.Method.IMPORTED).last()
        settle_around(project, item, current, imported, escalated=escalated)
        Note.objects.create(item=item, made_by=reviewer, step=Note.Step.REOPENED)


def escalate(actor: Actor, item: Item, seen: str, text: str = "") -> None:
    """Leaves the item undecided until an expert or a lead settles or returns it."""
    with _reviewing(actor, item, seen) as (project, reviewer, current):
        if item.state == Item.State.ESCALATED:
            raise Refused(_("This {noun} is already with the experts.").format(noun=project.kind.noun))
        if current and current.pinned:
            raise Refused(_("An adjudicated or imported decision cannot be escalated. Reopen or edit it."))
        settle_around(project, item, current, None, escalated=True)
        Note.objects.create(item=item, made_by=reviewer, step=Note.Step.ESCALATED, text=_comment(text))


def hand_back(actor: Actor, item: Item, seen: str, text: str = "") -> None:
    """Undoes an escalation."""
    with _reviewing(actor, item, seen) as (project, reviewer, current):
        if item.state != Item.State.ESCALATED:
            raise Refused(_("This {noun} is not escalated.").format(noun=project.kind.noun))
        settle_around(project, item, current, None, escalated=False)
        Note.objects.create(item=item, made_by=reviewer, step=Note.Step.RETURNED, text=_comment(text))


def take_fix(actor: Actor, item: Item, seen: str, correction_id: int) -> None:
    """Adjudicates the item as its decision with the fix."""
    with _reviewing(actor, item, seen) as (project, _reviewer, _current):
        answer = _proposal(item, correction_id).answer
        if answer is None:
            raise Refused(_("Decide the {noun} first.").format(noun=project.kind.noun))
        adjudicate(actor, item, Shown(item, project).answer(answer), seen)


def decline_fix(actor: Actor, item: Item, seen: str, correction_id: int) -> None:
    with _reviewing(actor, item, seen) as (_project, reviewer, _current):
        _close(_proposal(item, correction_id))
        Note.objects.create(item=item, made_by=reviewer, step=Note.Step.DECLINED)


def keep_apart(actor: Actor, item: Item, seen: str, apart: bool = True, *, everywhere: bool = False) -> None:
    """Undoes a shared decision on the item, or `everywhere` that it reached, for good. Or allows sharing again."""
    with _reviewing(actor, item, seen, decides=False) as (project, reviewer, current):
        if not project.kind.share_rule:
            raise Refused(_("This project does not share answers."))
        target = current.source if everywhere and current and current.source else item
        set_apart(project, target, apart)
        Note.objects.create(item=target, made_by=reviewer, step=Note.Step.PARTED if apart else Note.Step.REJOINED)


def clear_flag(actor: Actor, item: Item, seen: str) -> None:
    with _reviewing(actor, item, seen, decides=False) as (_project, reviewer, _current):
        if item.flagged:
            _unflag(item)
            Note.objects.create(item=item, made_by=reviewer, step=Note.Step.UNFLAGGED)


def choose_gold(actor: Actor, item: Item, seen: str, gold: bool) -> None:
    """`set_gold`, for the decision that the lead was looking at and no other."""
    with _reviewing(actor, item, seen, decides=False):
        set_gold(actor, item, gold)


def comment(actor: Actor, item: Item, text: str) -> None:
    reviewer = authorise(actor, item.project, Role.REVIEWER)
    if not _comment(text):
        raise Refused(_("Write the comment first."))
    Note.objects.create(item=item, made_by=reviewer, step=Note.Step.COMMENTED, text=_comment(text))


@contextmanager
def _reviewing(
    actor: Actor, item: Item, seen: str, *, decides: bool = True
) -> Iterator[tuple[Project, Member | None, Decision | None]]:
    reviewer = authorise(actor, item.project, Role.REVIEWER)
    with writing(item.project) as project:
        item.refresh_from_db()
        current = Decision.objects.filter(item=item).first()
        if stamp(item) != seen:
            if current and current.made_by:
                raise Overtaken(
                    _(
                        "{name} settled this {noun} while you were looking at it, so nothing was saved. "
                        "Here it is as it stands."
                    ).format(name=current.made_by, noun=project.kind.noun)
                )
            raise Overtaken(
                _(
                    "This {noun} changed while you were looking at it, so nothing was saved. Here it is as it stands."
                ).format(noun=project.kind.noun)
            )
        if decides and reviewer and not is_expert(reviewer) and needs_expert(item):
            raise Forbidden(
                _("This {noun} was escalated, so only an expert or a lead can settle it.").format(
                    noun=project.kind.noun
                )
            )
        yield project, reviewer, current
        announce(project, Change.Topic.PROGRESS)


def _proposal(item: Item, correction_id: int) -> Proposal:
    for proposal in proposals(item):
        if correction_id in (each.pk for each in proposal.corrections):
            return proposal
    raise Overtaken(_("That fix was withdrawn or dealt with while you were looking at it, so nothing was saved."))


def _close(proposal: Proposal) -> None:
    Correction.objects.filter(pk__in=[each.pk for each in proposal.corrections]).update(open=False)


def _unflag(item: Item) -> None:
    item.flagged = False
    item.save(update_fields=["flagged"])


def _comment(text: str) -> str:
    if len(text) > MAX_COMMENT or "\0" in text:
        raise Refused(_("A comment is text of at most {most:,} characters.").format(most=MAX_COMMENT))
    return text.strip()
