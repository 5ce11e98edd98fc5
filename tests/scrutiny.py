"""Synthetic decisions, a few of them wrong."""

from random import Random

from annotate.actions.decisions import settle_around
from annotate.actions.locking import writing
from annotate.actions.scrutiny import ask_for_search
from annotate.jobs.awaiting import see_through
from annotate.models import Decision
from annotate.queries.access import OPERATOR
from annotate.queries.suspects import doubted
from tests.scenes import add_posts, make_project, marks

_WORDS = """again already badly before bread calls cold dark early every finally here later maybe morning never night
    often perhaps quickly quite really sadly slowly soon still today tomorrow truly very waiting yesterday"""
MISTAKES = {
    "dropped": marks,
    "added": lambda text: marks(text, "Help", "Derna"),
    "edges": lambda text: marks(text, "in Derna"),
    "type": lambda text: marks(text, "Derna", type="ISL"),
}


def filler(seed):
    """Keeps posts from being near-duplicates."""
    return " ".join(Random(seed).sample(_WORDS.split(), 8))


def decide(item, answer):
    with writing(item.project) as project:
        item.refresh_from_db()
        current = Decision.objects.filter(item=item).first()
        settle_around(project, item, current, Decision(item=item, answer=answer, method=Decision.Method.IMPORTED))


def flawed_project():
    """And its wrong items, by their mistake."""
    project = make_project()
    items = add_posts(project, *(f"Help in Derna, {filler(n)}" for n in range(24)))
    wrong = dict(zip(MISTAKES, items[3::6], strict=True))
    for item in items:
        decide(item, marks(item.post.text, "Derna"))
    for name, item in wrong.items():
        decide(item, MISTAKES[name](item.post.text))
    return project, wrong


def search(project):
    see_through(ask_for_search(OPERATOR, project))
    return list(doubted(project))
