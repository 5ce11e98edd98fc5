"""An item's namesakes: the other mentions of its name in its event, which one answer can settle."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from annotate.kinds.base import Answer, Namesake, ShareRule
from annotate.models import CHECKS, NAMED, Decision, Item, Project

_IN_HAND = (Item.Sharing.AWAITED, Item.Sharing.DUE, Item.Sharing.LATE)


@dataclass(frozen=True)
class Offer:
    """A decision that is shared."""

    rule: ShareRule
    source: Item
    answer: Answer
    exceptions: Collection[int]

    def suits(self, item: Item) -> bool:
        return not self.rule.doubtful(namesake(self.source), self.answer, namesake(item))


def namesake(item: Item) -> Namesake:
    return Namesake(item.span, item.suggestion)


def offer_of(project: Project, item: Item) -> Offer | None:
    rule = project.kind.share_rule
    answer = Decision.objects.filter(item=item).values_list("answer", flat=True).first()
    if not rule or not answer or item.apart or (left_out := rule.exceptions(answer, item.span)) is None:
        return None
    # A reviewer takes one person's answer for all who agreed with it, and each of them may have left some out.
    exceptions = set(left_out)
    for opinion in opinions_on(item):
        if project.kind.compare(opinion, answer).identical:
            exceptions.update(rule.exceptions(opinion, item.span) or ())
    return Offer(rule, item, answer, exceptions)


def opinions_on(item: Item) -> list[Answer]:
    counted = item.annotations.filter(member__excluded=False).exclude(reason__in=CHECKS)
    return [answer for answer in counted.values_list("answer", flat=True) if answer]


def within_reach(source: Item) -> QuerySet[Item]:
    """The namesakes that nobody has started, and those that follow the source already."""
    named = Item.objects.filter(project=source.project_id, fingerprint=source.fingerprint).exclude(pk=source.pk)
    return named.filter(Q(state=Item.State.FRESH, apart=False) | Q(decision__source=source)).order_by("pk")


def names_in_hand(project: Project) -> QuerySet[Item, Any]:
    """The fingerprints whose items may be about to be settled without being asked."""
    return Item.objects.filter(NAMED, project=project, sharing__in=_IN_HAND).values("fingerprint")
