"""All that the dashboard and the `agreement` command report, in a fixed number of queries."""

from dataclasses import dataclass

from django.utils import timezone

from annotate.models.tallies import Facet
from annotate.queries.agreement import Slice, Slices
from annotate.queries.anchoring import Record, records
from annotate.queries.assessment import Assessment, assess
from annotate.queries.pace import Outlook, outlook


@dataclass(frozen=True)
class Summary:
    annotations: int  # Those that count: no skips, gold questions or excluded people's.
    annotators: int
    overall: Slice
    blind: Slice
    suggested: Slice
    audit: Slice
    records: list[Record]
    assessment: Assessment
    outlook: Outlook

    @property
    def by_sight(self) -> list[Slice]:
        return [self.blind, self.suggested]


def summarise(slices: Slices) -> Summary:
    answered, overall, blind, suggested, audit = slices.get(
        Facet.EFFORT.scope("all"),
        Facet.ALL.scope(),
        Facet.SIGHT.scope("blind"),
        Facet.SIGHT.scope("suggested"),
        Facet.AUDIT.scope(),
    )
    by_member = answered.tally.counts.get("members", {})
    checked = records(slices.members.values())
    return Summary(
        annotations=sum(by_member.values()),
        annotators=len(by_member),
        overall=overall,
        blind=blind,
        suggested=suggested,
        audit=audit,
        records=checked,
        assessment=assess(slices.project, overall, blind, suggested, checked),
        outlook=outlook(slices.project, timezone.now()),
    )
