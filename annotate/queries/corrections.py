"""The fixes that await review on an item, from the projects that it feeds."""

from dataclasses import dataclass

from django.db.models import QuerySet

from annotate.kinds.base import Answer, Fix
from annotate.models import Correction, Item


@dataclass(frozen=True)
class Proposal:
    """One fix, however many people sent it."""

    corrections: list[Correction]
    answer: Answer | None  # The item's decision with the fix. None while it has no decision.

    @property
    def first(self) -> Correction:
        return self.corrections[0]


def open_corrections() -> QuerySet[Correction]:
    return Correction.objects.filter(open=True).exclude(made_by__excluded=True)


def proposals(item: Item) -> list[Proposal]:
    found: list[Proposal] = []
    for each in open_corrections().filter(item=item).select_related("made_by__user", "origin__project").order_by("pk"):
        if twin := next((one for one in found if (one.first.old, one.first.new) == (each.old, each.new)), None):
            twin.corrections.append(each)
        elif rule := each.origin.project.kind.feed_rule:
            amended = rule.amend(item.decision.answer, Fix(each.old, each.new)) if hasattr(item, "decision") else None
            found.append(Proposal([each], amended))
    return found
