"""Decisions that may be wrong, and evaluations of the model."""

from typing import Annotated, TypedDict

from annotate.actions import scrutiny
from annotate.api.paging import Page, Paging
from annotate.api.routes.items import Listed, to_list
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.kinds.base import Answer
from annotate.models import Evaluation, Item, Job, Member, Role
from annotate.queries import evaluations
from annotate.queries.score_sheet import Sheet
from annotate.queries.shown import Shown
from annotate.queries.suspects import doubted, reasons_of

expose(
    Evaluation,
    "id deep created_at model_number learned left_out",
    train=list[str],
    test=list[str],
    sheet=Sheet | None,
)


class DoubtedDecision(TypedDict):
    item: Listed
    strength: Annotated[float, Rules(help_text="It orders one project's decisions, and is no probability.")]
    reasons: list[str]
    proposal: Answer | None


class EvaluatedItem(TypedDict):
    item: Listed
    right: bool
    predicted: Answer | None
    expected: Answer | None


@route("POST", "wrong-labels/", Role.REVIEWER, status=202)
def find_wrong_labels(member: Member) -> Job:
    """Puts each decision to a model that has learned the others."""
    return scrutiny.ask_for_search(member.user, member.project)


@route("GET", "wrong-labels/", Role.REVIEWER)
def list_wrong_labels(member: Member, paging: Paging) -> Page[DoubtedDecision]:
    """The likeliest mistake first. Adjudicating an item, with the same answer or another, takes it off the list."""
    return paging.by_place(to_list(doubted(member.project))).map(_doubted)


@route("POST", "evaluations/", Role.LEAD, status=202)
def ask_for_evaluation(
    member: Member, train: list[str] | None = None, test: list[str] | None = None, deep: bool = False
) -> Evaluation:
    """Trains on the events of these names and tests on those. With none, scores the serving model on the audit."""
    return scrutiny.ask_for_evaluation(member.user, member.project, train or [], test or [], deep=deep)


@route("GET", "evaluations/", Role.LEAD)
def list_evaluations(member: Member, paging: Paging) -> Page[Evaluation]:
    """The latest first. One that is not finished has no `sheet`, and the job `evaluate` says how far it is."""
    return paging.by_id(member.project.evaluations.all(), newest_first=True)


@route("DELETE", "evaluations/unfinished/", Role.LEAD)
def cancel_evaluation(member: Member) -> None:
    """Stops the one that is waiting or running."""
    scrutiny.cancel_evaluation(member.user, member.project)


@route("GET", "evaluations/<int:evaluation_id>/", Role.LEAD)
def get_evaluation(member: Member, evaluation_id: Id) -> Evaluation:
    """Its scores and errors: overall, by event and by label."""
    return evaluations.find_evaluation(member.project, evaluation_id)


@route("GET", "evaluations/<int:evaluation_id>/examples/", Role.LEAD)
def list_evaluation_examples(
    member: Member, evaluation_id: Id, paging: Paging, event: str = "", label: str = "", outcome: str = ""
) -> Page[EvaluatedItem]:
    """The items behind a figure, those with an error first. `event` and `label` are keys of the sheet's rows."""
    found = evaluations.find_evaluation(member.project, evaluation_id)
    page = paging.by_place(evaluations.examples_of(found, event, label, outcome))
    items = to_list(member.project.items.all()).in_bulk([one.item_id for one in page.results])
    return page.map(
        lambda one: EvaluatedItem(
            item=(item := items[one.item_id]),
            right=one.right,
            predicted=Shown(item).listed(one.predicted),
            expected=Shown(item).listed(one.expected),
        )
    )


def _doubted(item: Item) -> DoubtedDecision:
    suspect, reasons = item.suspect, reasons_of(item.project, item)
    return DoubtedDecision(
        item=item, strength=suspect.strength, reasons=reasons, proposal=Shown(item).listed(suspect.proposal)
    )
