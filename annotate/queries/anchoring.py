"""How each person did on gold questions, and how often they accepted a suggestion that was wrong on purpose."""

from collections.abc import Iterable
from dataclasses import dataclass

from annotate.models import CHECKS, Annotation, Member
from annotate.models.people import PRIOR_CHECKS
from learning.agreement_intervals import Estimate, proportion, wilson


@dataclass(frozen=True)
class Record:
    member: Member
    trust: Estimate
    accepted: Estimate

    @property
    def flagged(self) -> bool:
        """Whether their answers still count although the gold questions speak against them."""
        member = self.member
        return not member.excluded and (member.accepts_blindly or member.standing == Member.Standing.PAUSED)


def records(members: Iterable[Member]) -> list[Record]:
    """Of those who have met a gold question: the flagged first, then from the least trusted."""
    checked = [
        Record(
            member,
            Estimate(member.trust, *wilson(member.trust, member.checks + PRIOR_CHECKS), member.checks),
            proportion(member.traps_accepted, member.traps),
        )
        for member in members
        if member.checks
    ]
    return sorted(checked, key=lambda record: (not record.flagged, record.member.trust, record.member.pk))


def checks_behind(member: Member) -> list[Annotation]:
    """The answers to gold questions that the member's record is made of, worst first."""
    marked = member.annotations.filter(reason__in=CHECKS, score__isnull=False)
    latest = marked.select_related("item__post", "item__decision").order_by("-pk")[: member.checks]
    return sorted(latest, key=lambda check: check.score or 0)
