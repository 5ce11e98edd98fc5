"""A project's posts with their gold or silver labels, as records, a page at a time."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Exists, F, Model, OuterRef, Q, QuerySet

from annotate.formats.records import Part, Record
from annotate.models import Decision, Event, Item, Project
from annotate.queries.author_exports import exported_authors

_PAGE = 1000
_POST_FIELDS = ("external_id", "text", "posted_at", "author", "lat", "lon", "extra")
_OF_POST = ["post", "post__event", *(f"post__{name}" for name in _POST_FIELDS)]


class Tier(NamedTuple):
    """Some of a project's items, and where their answers are."""

    wanted: Q
    answer: str


_SILVERED = Q(silvered=True, state=Item.State.FRESH)
SILVER_TIER = Tier(_SILVERED & Q(withdrawn=False), "silver__answer")


def gold_tier(project: Project, *, unlabelled: bool = False, beside_silver: bool = False) -> Tier:
    """A decided author counts even after leaving the cohort."""
    wanted = Q(decision__isnull=False) if project.kind.by_author else Q(decision__isnull=False, withdrawn=False)
    if unlabelled:
        wanted |= Q(withdrawn=False) & ~_SILVERED if beside_silver else Q(withdrawn=False)
    return Tier(wanted, "decision__answer")


def records_of(project: Project, tier: Tier, *, identified: bool) -> Iterator[Record]:
    """Posts come whole, for `pseudonymised` to reduce. An author's fields depend on `identified`."""
    if project.kind.by_author:
        return exported_authors(project, project.items.filter(tier.wanted), tier.answer, identified=identified)
    return (_divided_posts if project.kind.fed_by else _whole_posts)(project, tier, _EventNames())


def pages(rows: QuerySet[Model], *fields: str) -> Iterator[list[tuple[Any, ...]]]:
    """In the order of import. Each page is a query of its own, so a slow download holds no transaction open."""
    values = rows.order_by("pk").values_list(*fields, "pk")
    last = 0
    while page := list(values.filter(pk__gt=last)[:_PAGE]):
        last = page[-1][-1]
        yield page


class _EventNames(dict[int, str]):
    def __missing__(self, event: int) -> str:
        return self.setdefault(event, Event.objects.get(pk=event).name)


def _whole_posts(project: Project, tier: Tier, events: _EventNames) -> Iterator[Record]:
    rows = chain.from_iterable(pages(project.items.filter(tier.wanted), tier.answer, *_OF_POST))
    for answer, key, event, *fields in rows:
        yield Record(key=key, event=events[event], answer=answer, **dict(zip(_POST_FIELDS, fields, strict=False)))


def _divided_posts(project: Project, tier: Tier, events: _EventNames) -> Iterator[Record]:
    """A post comes where its first item does, with all its items, whenever they were added."""
    # The sum keeps SQLite from choosing the project's index, by which it would read every item for each post.
    own = Item.objects.alias(owner=F("project") + 0).filter(owner=project.pk)
    siblings = own.filter(post=OuterRef("post"))
    earlier = siblings.filter(pk__lt=OuterRef("pk"))
    firsts = project.items.filter(~Exists(earlier), Exists(siblings.filter(tier.wanted)))
    for page in pages(firsts, *_OF_POST):
        parts: defaultdict[int, list[Part]] = defaultdict(list)
        rows = own.filter(tier.wanted, post__in=[row[0] for row in page]).order_by("pk")
        for post, subject, answer, method in rows.values_list("post", "subject", tier.answer, "decision__method"):
            parts[post].append(Part(subject, answer, propagated=method == Decision.Method.PROPAGATED))
        for key, event, *fields in page:
            if parts[key]:  # Unless a decision was undone between the two queries.
                yield Record(
                    key=key, event=events[event], parts=parts[key], **dict(zip(_POST_FIELDS, fields, strict=False))
                )
