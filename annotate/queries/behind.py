"""The items behind a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from annotate.errors import NotFound
from annotate.kinds.base import Answer
from annotate.models import Annotation, Contribution, Item, Project, Tally
from annotate.models.tallies import Facet
from annotate.queries.review import take_sides
from learning.agreement import DISAGREEING


@dataclass(frozen=True)
class Reading:
    """One answer, and everyone who gave it."""

    who: list[str]
    answer: Answer
    differing: set[str]  # Keys of its units that some other reading lacks, or labels otherwise.


def contributions(
    project: Project, scope: str, measure: str = "", *, differing: bool = False
) -> QuerySet[Contribution]:
    """Worst agreement first. With a measure, exactly the items that its n counts."""
    measures = project.kind.scoreboard.measures
    if not scope.isprintable() or scope.partition(":")[0] not in Facet.values or measure not in ("", *measures):
        raise NotFound(_("The dashboard has no such figure."))
    found = Contribution.objects.filter(project=project, scope=scope)
    if measure:
        found = found.filter(counts__has_key=measure)
    if differing:
        found = found.filter(**{f"counts__{measure}__has_key": DISAGREEING} if measure else {"concern__gt": 0})
    answers = Prefetch("item__annotations", Annotation.objects.select_related("member__user").order_by("pk"))
    return found.select_related("item__post", "item__decision").prefetch_related(answers).order_by("-concern", "item")


def readings(project: Project, tally: Tally, item: Item) -> list[Reading]:
    """The answers to the item that the tally compares."""
    if tally.facet == Facet.AUDIT and item.suggestion is not None and hasattr(item, "decision"):
        return grouped(project, item, [(_("The model"), item.suggestion), (_("The decision"), item.decision.answer)])
    opinions = [each for each in item.annotations.all() if each.is_opinion]
    if tally.facet == Facet.PAIR:
        opinions = [each for each in opinions if str(each.member_id) in tally.keys]
    return grouped(project, item, [(str(each.member), each.answer or {}) for each in opinions])


def grouped(project: Project, item: Item, answers: Sequence[tuple[str, Answer]]) -> list[Reading]:
    found, places = take_sides(project, item, [answer for __, answer in answers])
    grouping = [Reading([], side.answer, side.differing) for side in found]
    for (who, __), place in zip(answers, places, strict=True):
        grouping[place].who.append(who)
    return grouping
