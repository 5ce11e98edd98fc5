"""Builds projects with an audit, and with silver."""

from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.actions.silver import collect_audit, store_silver
from annotate.models import Certificate
from annotate.queries.access import OPERATOR
from learning.protocol import Prediction
from tests.scenes import marks, send

NOTHING = {"spans": []}


def texts(count, first=0, ending="in Houston"):
    """Synthetic posts, none a copy of another."""
    return [f"We have {number} boats {ending}" for number in range(first, first + count)]


def houston(item):
    return marks(item.post.text, *["Houston"] * ("Houston" in item.post.text))


def answer(member, count, truth=houston):
    """Answers the member's next items, and returns them."""
    items = []
    for _ in range(count):
        (hold,) = next_items(member).holds
        send(member, hold.item, truth(hold.item))
        items.append(hold.item)
    return items


def audit(member, count, truth=houston):
    collect_audit(OPERATOR, member.project, count)
    return answer(member, count, truth)


def make_silver(project, items, truth=houston):
    """As a job leaves it, with no model."""
    with writing(project):
        project.certificates.create(
            precision=0.9, state=Certificate.State.STANDING, threshold=0.8, model_number=1, supporting=200, wrong=5
        )
        store_silver(project, None, {item.pk: Prediction(truth(item), 0.9) for item in items})
