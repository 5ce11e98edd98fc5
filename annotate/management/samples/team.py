"""Simulated annotators, so that a sample's dashboard has agreement to show, and its reviewer disputes to settle."""

from random import Random

from annotate.actions.accounts import ensure_user
from annotate.actions.answers import Submission, submit
from annotate.actions.decisions import settle_around
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.people import set_role
from annotate.actions.projects import configure
from annotate.kinds.base import Answer
from annotate.models import Decision, Project, Role
from annotate.queries.access import OPERATOR

_ITEMS = 24
_SLIPS = {"simulated-1": 0.04, "simulated-2": 0.16}  # The share of answers that each gets wrong.


def rehearse(project: Project) -> None:
    """Has two annotators answer some imported items again. No other item may be open, since they only know those."""
    configure(OPERATOR, project, overlap=2)
    known, dice, kind = _reopen(project), Random(0), project.kind
    places = [answer["place"] for answer in known.values()] if kind.uses_places else []
    for name, slips in _SLIPS.items():
        member = set_role(OPERATOR, project, ensure_user(name), Role.ANNOTATOR)
        while holds := next_items(member).holds:
            item = holds[0].item
            answer = known[item.pk]
            if dice.random() < slips:
                answer = kind.spoil(answer, item.post.text, project.codes, dice, places) or answer
            submit(member, Submission(key=name, item=item.pk, answer=answer, seconds=dice.uniform(3, 12)))
    # So that a visitor's own answers become decisions at once.
    configure(OPERATOR, project, overlap=1)


def _reopen(project: Project) -> dict[int, Answer]:
    """The answers that those items had, by item."""
    known = {}
    with writing(project) as locked:
        for decision in Decision.objects.filter(item__project=locked).order_by("item")[:_ITEMS]:
            known[decision.item_id] = project.kind.tidy(decision.answer)
            settle_around(locked, decision.item, decision, None)
    return known
