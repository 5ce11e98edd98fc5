"""Builds items that several people have answered."""

from annotate.actions.decisions import settle
from annotate.actions.handing import next_items
from annotate.actions.locking import writing
from annotate.models import Annotation, Decision, Item, Reason
from annotate.queries.agreement import Slices
from tests.scenes import add_posts, join, marks, send


def team(project, size):
    return [join(project, f"person{number}") for number in range(size)]


def voted(project, members, text, *ballots, event=""):
    """A new item on which each member in turn marks the names of one ballot. A ballot of None skips."""
    (item,) = add_posts(project, text, event=event)
    for member, names in zip(members, ballots, strict=False):
        vote(member, item, names)
    item.refresh_from_db()
    return item


def vote(member, item, names, **fields):
    assert item.pk in [hold.item_id for hold in next_items(member, 5).holds], f"{member} was not asked"
    return send(member, item, None if names is None else marks(item.post.text, *names), **fields)


def state(item):
    return Item.objects.values_list("state", "vacancies").get(pk=item.pk)


def decided(item):
    """The decision's (text, type) pairs, or None if there is no decision."""
    decision = Decision.objects.filter(item=item).first()
    return decision and [(span["text"], span["type"]) for span in decision.answer["spans"]]


def answered(project, text, answers, *, event="", **fields):
    """A new item with these answers: each member's list of names, as `marks` takes them."""
    (item,) = add_posts(project, text, event=event)
    with writing(project) as locked:
        for member, names in answers.items():
            given = {"reason": Reason.OVERLAP, "answer": marks(text, *names), **fields}
            Annotation.objects.create(item=item, member=member, **given)
        settle(locked, item)
    return item


def figures(project, scope="all"):
    return Slices(project).get(scope)[0].figures
