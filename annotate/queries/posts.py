"""Finds a project's items for the posts browser."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from annotate.folding import fold
from annotate.models import Event, Item, Project

PAGE = 30
VIEWS = {
    "undecided": ("Not decided", ~Q(state=Item.State.DECIDED)),
    **{state.value: (str(state.label), Q(state=state)) for state in Item.State},
    "flagged": ("Flagged", Q(flagged=True)),
    "audit": ("Audit stream", Q(audit=True)),
    "gold": ("Gold questions", Q(gold=True)),
    "repeat": ("Copies and retweets", Q(repeat=True)),
}


@dataclass(frozen=True)
class Page:
    items: list[Item]
    has_earlier: bool
    has_later: bool


def matching(
    project: Project, words: str = "", event: Event | None = None, view: str = "", label: str = ""
) -> QuerySet[Item]:
    """Items whose post holds every word, whatever its case and accents, or has `words` as its id."""
    items = project.items.all()
    if terms := fold(words).split():
        in_text = Q(*(Q(post__folded__contains=term) for term in terms))
        items = items.filter(in_text | Q(post__external_id=words.strip()))
    if event:
        items = items.filter(post__event=event)
    if view:
        items = items.filter(VIEWS[view][1])
    if label:
        items = items.filter(uses_label("decision__answer", label))
    return items


def uses_label(field: str, code: str) -> Q:
    """Whether the answer in a JSON field holds the label. Every kind stores a label's code under the key `type`."""
    contains = f"{field}__icontains"
    return Q((contains, f'"type": "{code}"')) | Q((contains, f'"type":"{code}"'))


def page_of(items: QuerySet[Item], after: int | None = None, before: int | None = None) -> Page:
    """Pages by id, so that the last page of a large project costs what the first does."""
    items = items.select_related("post__event", "decision")
    if before:
        found = list(items.filter(pk__lt=before).order_by("-pk")[: PAGE + 1])
        return Page(found[:PAGE][::-1], has_earlier=len(found) > PAGE, has_later=True)
    found = list(items.filter(pk__gt=after or 0).order_by("pk")[: PAGE + 1])
    return Page(found[:PAGE], has_earlier=bool(after), has_later=len(found) > PAGE)
