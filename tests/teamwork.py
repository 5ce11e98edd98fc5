"""Situations in which several people have answered the same posts."""

from annotate.actions.decisions import settle
from annotate.actions.locking import writing
from annotate.models import Annotation, Reason
from annotate.queries.agreement import Slices
from tests.scenes import add_posts, marks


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
