"""Reads agreement figures from the tallies, for a whole project or any slice of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.db.models import QuerySet
from django.utils.dateformat import format as format_date
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.kinds.scoreboard import Scoreboard
from annotate.models import Event, Member, Project, Tally
from annotate.models.tallies import Facet
from annotate.queries.names import read_name
from learning.agreement_intervals import Estimate

_WHOLE_ITEMS = (Facet.ALL, Facet.EVENT, Facet.DAY)
_OF_PAIRS = (Facet.PERSON, Facet.PAIR, Facet.SIGHT, Facet.AUDIT)
_FIXED_TITLES = {
    Facet.ALL.scope(): gettext_lazy("{nouns} with two or more answers"),
    Facet.SIGHT.scope("blind"): gettext_lazy("Blind"),
    Facet.SIGHT.scope("suggested"): gettext_lazy("With a suggestion"),
    Facet.AUDIT.scope(): gettext_lazy("The model on the audit stream"),
    Facet.EFFORT.scope("all"): gettext_lazy("Answered {nouns}"),
    Facet.EFFORT.scope("open"): gettext_lazy("{nouns} that await more answers"),
    Facet.EFFORT.scope("closed"): gettext_lazy("{nouns} that have all their answers"),
}


@dataclass(frozen=True)
class Slice:
    tally: Tally  # Unsaved and empty when no item is in the slice.
    title: str
    scoreboard: Scoreboard
    member: Member | None = None  # Of a person's slice.

    @cached_property
    def figures(self) -> dict[str, Estimate]:
        if self.tally.facet not in (*_WHOLE_ITEMS, *_OF_PAIRS):
            return {}
        return {
            name: measure.formula(self.tally.counts.get(name, {}))
            for name, measure in self.scoreboard.measures.items()
            if self.tally.facet in _WHOLE_ITEMS or not measure.of_group
        }


class Slices:
    """A project's slices, with their titles. Its people and events are read once."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.members = {member.pk: member for member in project.members.select_related("user")}
        self.events: dict[int, Event] = project.events.in_bulk()

    def get(self, *scopes: str) -> list[Slice]:
        found = {tally.scope: tally for tally in Tally.objects.filter(project=self.project, scope__in=scopes)}
        return self.read(found.get(scope) or Tally(scope=scope, facet=scope.partition(":")[0]) for scope in scopes)

    def ranked(self, facet: Facet) -> QuerySet[Tally]:
        """Days from the latest; anything else from the most surely low agreement."""
        return Tally.objects.filter(project=self.project, facet=facet).order_by("-concern", "scope")

    def read(self, tallies: Iterable[Tally]) -> list[Slice]:
        return [
            Slice(
                tally,
                self._title(tally),
                self.project.kind.scoreboard,
                self._person(tally) if tally.facet == Facet.PERSON else None,
            )
            for tally in tallies
        ]

    def _person(self, tally: Tally) -> Member | None:
        return self.members.get(int(tally.keys[0])) if tally.items else None

    def _title(self, tally: Tally) -> str:
        nouns = self.project.kind.nouns
        if tally.scope in _FIXED_TITLES:
            return capfirst(_FIXED_TITLES[tally.scope].format(nouns=nouns))
        if not tally.items:
            return _("No {nouns}").format(nouns=nouns)
        match tally.facet:
            case Facet.EVENT:
                return str(self.events.get(int(tally.keys[0]), _("An event")))
            case Facet.PERSON | Facet.PAIR:
                return _(" and ").join(str(self.members.get(int(key), _("someone new"))) for key in tally.keys)
            case Facet.DAY | Facet.PACE:
                return format_date(date.fromisoformat(tally.keys[0]), "j M Y")
            case Facet.CELL:
                names = self.project.label_names | {"": _("not marked")}
                return _(" against ").join(names.get(code, code) for code in reversed(tally.keys))
            case _:
                return read_name(self.project, tally).text or _("A masked name")
