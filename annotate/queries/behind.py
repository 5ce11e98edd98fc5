"""The items behind a figure."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet

from annotate.kinds.base import Answer
from annotate.models import Annotation, Contribution, Item, Project, Tally
from annotate.models.tallies import Facet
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
        return grouped(project, [("The model", item.suggestion), ("The decision", item.decision.answer)])
    opinions = [each for each in item.annotations.all() if each.is_opinion]
    if tally.facet == Facet.PAIR:
        opinions = [each for each in opinions if str(each.member_id) in tally.keys]
    return grouped(project, [(str(each.member), each.answer or {}) for each in opinions])


def grouped(project: Project, answers: Iterable[tuple[str, Answer]]) -> list[Reading]:
    groups: dict[frozenset[tuple[str, str]], tuple[list[str], Answer]] = {}
    for who, answer in answers:
        units = frozenset((unit.key, unit.label) for unit in project.kind.units(answer))
        groups.setdefault(units, ([], answer))[0].append(who)
    common = frozenset.intersection(*groups) if groups else frozenset()
    return [Reading(who, answer, {key for key, _ in units - common}) for units, (who, answer) in groups.items()]
