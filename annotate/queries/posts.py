"""Finds a project's items for the posts browser."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy

from annotate.folding import fold
from annotate.kinds.base import Kind
from annotate.models import NAMED, Decision, Event, Item, Post, Project
from annotate.queries.prepared import prepared
from annotate.queries.searching import with_words

PAGE = 30
VIEWS = {
    "undecided": (gettext_lazy("Not decided"), ~Q(state=Item.State.DECIDED)),
    **{state.value: (state.label, Q(state=state)) for state in Item.State},
    "fresh": (Item.State.FRESH.label, Q(state=Item.State.FRESH, silvered=False)),
    "silver": (gettext_lazy("Silver, by the model"), Q(state=Item.State.FRESH, silvered=True)),
    "flagged": (gettext_lazy("Flagged"), Q(flagged=True)),
    "audit": (gettext_lazy("Audit stream"), Q(audit=True)),
    # Their index is in another order, so SQLite would rather read every item than sort them.
    "gold": (gettext_lazy("Gold questions"), Q(pk__in=Item.objects.filter(gold=True).values("pk"))),
    "repeat": (gettext_lazy("Copies and retweets"), Q(repeat=True)),
    "propagated": (gettext_lazy("Propagated"), Q(decision__method=Decision.Method.PROPAGATED)),
    "sources": (gettext_lazy("Shared with others"), NAMED & Q(sharing=Item.Sharing.OFFERED)),
    "placed": (gettext_lazy("With a place"), Q(decision__answer__place__has_key="id")),
    "unplaced": (gettext_lazy("With no place"), Q(decision__isnull=False) & ~Q(decision__answer__place__has_key="id")),
    "withdrawn": (gettext_lazy("Withdrawn by the feed"), Q(withdrawn=True)),
    "vulnerable": (gettext_lazy("Vulnerable"), Q(author__zone__gt="")),
    "unclustered": (gettext_lazy("With no cluster"), Q(author__cluster_count=0)),
    "outside": (gettext_lazy("Outside the cohort"), Q(withdrawn=True)),
}


def views_of(project: Project) -> list[tuple[str, str]]:
    """The names and titles of the views that mean something for the project's kind."""
    kind = project.kind
    fits = {"repeat": not (kind.fed_by or kind.by_author), "withdrawn": bool(kind.fed_by)}
    fits |= dict.fromkeys(["vulnerable", "unclustered", "outside"], kind.by_author)
    fits |= dict.fromkeys(["propagated", "sources"], bool(kind.share_rule))
    fits |= dict.fromkeys(["placed", "unplaced"], kind.uses_places)
    return [(name, str(title)) for name, (title, _) in VIEWS.items() if fits.get(name, True)]


@dataclass(frozen=True)
class Page:
    items: list[Item]
    has_earlier: bool
    has_later: bool


def matching(
    project: Project,
    words: str = "",
    event: Event | None = None,
    view: str = "",
    label: str = "",
    source: int | None = None,
) -> QuerySet[Item]:
    """Items whose post holds every word, whatever its case and accents, or has `words` as its id."""
    items = project.items.all()
    if project.kind.by_author:
        # A search of the posts would answer whether a handle, or a known sentence, is behind a pseudonym.
        items = items.filter(author__pseudonym__contains=fold(words).removeprefix("author").strip())
    elif terms := fold(words).split():
        items = with_words(items, terms, _posts_called(words.strip()))
    if event:
        items = items.filter(post__event=event)
    if view:
        items = items.filter(VIEWS[view][1])
    if label:
        decided = uses_label("decision__answer", label, project.kind)
        items = items.filter(Q(subject__type=label) if project.kind.fed_by else decided)
    if source:
        items = items.filter(decision__source=source)
    return items


@prepared
def _posts_called(external_id: str) -> QuerySet[Post, int]:
    # The events are listed so that their index is used.
    posts = Post.objects.filter(event__in=Event.objects.values("pk"), external_id=external_id)
    return posts.values_list("pk", flat=True)


def uses_label(field: str, code: str, kind: Kind) -> Q:
    """Whether the answer in a JSON field holds the label."""
    spellings = [f'"type": "{code}"', f'"type":"{code}"'] if kind.types_spans else [f'"{code}"{end}' for end in ",]}"]
    return Q(*((f"{field}__icontains", spelling) for spelling in spellings), _connector=Q.OR)


def page_of(items: QuerySet[Item], after: int | None = None, before: int | None = None) -> Page:
    """Pages by id, so that the last page of a large project costs what the first does."""
    items = items.select_related("post__event", "decision", "silver")
    if before:
        found = list(items.filter(pk__lt=before).order_by("-pk")[: PAGE + 1])
        return Page(found[:PAGE][::-1], has_earlier=len(found) > PAGE, has_later=True)
    # Given any range of ids, SQLite walks it, even where a filter lists the few items that can match.
    found = list((items.filter(pk__gt=after) if after else items).order_by("pk")[: PAGE + 1])
    return Page(found[:PAGE], has_earlier=bool(after), has_later=len(found) > PAGE)
