"""Review and adjudication. A change takes `seen`, from the item as you read it, and gets 409 if that is stale."""

from typing import Annotated, Any, Literal, TypedDict

from django.db.models import Prefetch
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotate.actions import adjudication, trust
from annotate.actions.outcomes import foresee, rulings_on
from annotate.api.paging import Page, Paging
from annotate.api.routes.items import Listed, Mention, to_list
from annotate.api.routes.labelling import Topic
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.errors import NotFound
from annotate.kinds.base import Answer, quoted
from annotate.models import Annotation, Item, Member, Note, PastDecision, Revision, Role
from annotate.queries.corrections import Proposal, proposals
from annotate.queries.review import QUEUES, Side, is_expert, needs_expert, queued, queues_of, sides, stamp
from annotate.queries.shown import Shown
from annotate.queries.topics import topic_of

Comment = Annotated[str, Rules(max_length=adjudication.MAX_COMMENT)]


def _answer(annotation: Annotation) -> Answer | None:
    return Shown(annotation.item).answer(annotation.answer)


def _suggestion(annotation: Annotation) -> Answer | None:
    return Shown(annotation.item).answer(annotation.suggestion)


def _revised(revision: Revision) -> Answer | None:
    return Shown(revision.annotation.item).answer(revision.answer)


def _revisions(annotation: Annotation) -> list[Revision]:
    return list(annotation.revisions.all())


expose(Note, "step text made_at", made_by=Member | None)
expose(Revision, "number flag created_at", answer=_revised)
expose(Side, "answer members decided suggested lacking")
expose(
    Annotation,
    "id is_opinion reason flag seconds extra score trap created_at",
    member=Member,
    answer=_answer,
    suggestion=_suggestion,
    model="version.number",
    revisions=_revisions,
)


class Fix(TypedDict):
    id: int
    old: Mention | None
    new: Mention
    answer: Answer | None


class Case(TypedDict):
    item: Listed
    topic: Topic
    seen: str
    may_decide: bool
    decided: Annotated[Answer | None, Rules(help_text="In full. Elsewhere an author's has no times, evidence or home.")]
    suggestion: Answer | None
    sides: list[Side]
    doubts: Annotated[list[str], Rules(help_text="Why the merge rule has not decided it.")]
    annotations: list[Annotation]
    notes: list[Note]
    past_decisions: list[PastDecision]
    fixes: list[Fix]


class QueueSizes(TypedDict):
    queues: dict[str, int]


class GoldDrawn(TypedDict):
    drawn: int


@route("GET", "review/", Role.REVIEWER)
def count_review_queues(member: Member) -> QueueSizes:
    """How many items each queue holds."""
    return {"queues": {name: queued(member.project, name).count() for name in queues_of(member.project)}}


@route("GET", "review/<str:queue>/", Role.REVIEWER)
def list_review_queue(member: Member, paging: Paging, queue: str) -> Page[Listed]:
    """The items that are `disputed`, `escalated`, `flagged` or `waiting`, or that have `fixes`."""
    if queue not in QUEUES:
        raise NotFound(_("The queues are: {queues}.").format(queues=", ".join(QUEUES)))
    return paging.by_id(to_list(queued(member.project, queue)))


@route("GET", "items/<int:item_id>/", Role.REVIEWER)
def get_item(member: Member, item_id: Id) -> Case:
    """An item with everyone's answers, grouped into `sides`, and how its decision came about."""
    project = member.project
    # Before anything else is read, so that a change in between is refused rather than missed.
    seen = stamp(_item(member, item_id))
    item = get_object_or_404(to_list(project.items.all()), pk=item_id)
    answers = item.annotations.select_related("member__user", "version").order_by("extra", "pk")
    annotations = list(answers.prefetch_related(Prefetch("revisions", Revision.objects.order_by("number", "pk"))))
    doubts = []
    if item.state != Item.State.DECIDED:
        rulings = rulings_on(project, item, [each.answer for each in annotations])
        doubts = foresee(project, item, annotations, rulings).doubts
    return Case(
        item=item,
        topic=topic_of(project, item),  # type: ignore[typeddict-item]
        seen=seen,
        may_decide=is_expert(member) or not needs_expert(item),
        decided=Shown(item).answer(item.decision.answer) if hasattr(item, "decision") else None,
        suggestion=Shown(item).answer(item.suggestion),
        sides=sides(project, item, annotations),
        doubts=doubts,
        annotations=annotations,
        notes=list(item.notes.select_related("made_by__user").order_by("pk")),
        past_decisions=list(item.past_decisions.select_related("made_by__user").order_by("pk")),
        fixes=[_fix(item, proposal) for proposal in proposals(item)],
    )


@route("PUT", "items/<int:item_id>/decision/", Role.REVIEWER)
def adjudicate(member: Member, item_id: Id, seen: str, answer: Answer, comment: Comment = "") -> Case:
    """Decides the item, in whatever state. Later answers do not change it."""
    adjudication.adjudicate(member.user, _item(member, item_id), answer, seen, comment)
    return get_item(member, item_id)


@route("DELETE", "items/<int:item_id>/decision/", Role.REVIEWER)
def reopen(member: Member, item_id: Id, seen: str) -> Case:
    """Withdraws an adjudication."""
    adjudication.reopen(member.user, _item(member, item_id), seen)
    return get_item(member, item_id)


@route("PUT", "items/<int:item_id>/escalation/", Role.REVIEWER)
def set_escalation(member: Member, item_id: Id, seen: str, escalated: bool, comment: Comment = "") -> Case:
    """Leaves the item to an expert or a lead, or returns it to reviewers."""
    act = adjudication.escalate if escalated else adjudication.hand_back
    act(member.user, _item(member, item_id), seen, comment)
    return get_item(member, item_id)


@route("DELETE", "items/<int:item_id>/flag/", Role.REVIEWER)
def clear_flag(member: Member, item_id: Id, seen: str) -> Case:
    """Takes the item out of the `flagged` queue."""
    adjudication.clear_flag(member.user, _item(member, item_id), seen)
    return get_item(member, item_id)


@route("POST", "items/<int:item_id>/comments/", Role.REVIEWER, status=201)
def add_comment(member: Member, item_id: Id, comment: Comment) -> Case:
    """Only reviewers and leads see it."""
    adjudication.comment(member.user, _item(member, item_id), comment)
    return get_item(member, item_id)


@route("PUT", "items/<int:item_id>/fixes/<int:fix_id>/", Role.REVIEWER)
def settle_fix(member: Member, item_id: Id, fix_id: Id, seen: str, take: bool) -> Case:
    """Takes or declines a change of a mention that someone sent back while linking."""
    act = adjudication.take_fix if take else adjudication.decline_fix
    act(member.user, _item(member, item_id), seen, fix_id)
    return get_item(member, item_id)


@route("PUT", "items/<int:item_id>/sharing/", Role.REVIEWER)
def set_sharing(member: Member, item_id: Id, seen: str, apart: Literal["here", "everywhere", "no"]) -> Case:
    """For links: undoes a shared answer `here`, or `everywhere` that it reached. `no` allows sharing again."""
    item = _item(member, item_id)
    adjudication.keep_apart(member.user, item, seen, apart != "no", everywhere=apart == "everywhere")
    return get_item(member, item_id)


@route("PUT", "items/<int:item_id>/gold/", Role.LEAD)
def set_gold(member: Member, item_id: Id, seen: str, gold: bool) -> Case:
    """Makes an adjudicated or imported decision the key to a gold question, or withdraws the question."""
    adjudication.choose_gold(member.user, _item(member, item_id), seen, gold)
    return get_item(member, item_id)


@route("POST", "gold/", Role.LEAD)
def draw_gold(member: Member, count: Annotated[int, Rules(min_value=1, max_value=500)] = 50) -> GoldDrawn:
    """Makes gold questions of up to `count` more adjudicated or imported decisions."""
    return {"drawn": trust.draw_gold(member.user, member.project, count)}


def _item(member: Member, item_id: int) -> Item:
    return get_object_or_404(member.project.items, pk=item_id)


def _fix(item: Item, proposal: Proposal) -> Fix:
    text, first = item.project.shown(item.post.text), proposal.first
    spans: dict[str, Any] = {"old": first.old and quoted(first.old, text), "new": quoted(first.new, text)}
    return Fix(id=first.pk, old=spans["old"], new=spans["new"], answer=Shown(item).answer(proposal.answer))
