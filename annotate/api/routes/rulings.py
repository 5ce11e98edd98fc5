"""Rulings, which give a name one label in all of an event's decisions."""

from typing import Annotated

from django.shortcuts import get_object_or_404

from annotate.actions import rulings
from annotate.api.paging import Page, Paging
from annotate.api.routes.events import event_of
from annotate.api.routing import route
from annotate.api.shapes import Id, Rules, expose
from annotate.kinds.base import Answer
from annotate.models import Member, Role, Ruling
from annotate.queries.shown import Shown

RuledName = Annotated[str, Rules(max_length=1000, help_text="As `agreement/names/` gives it.")]


def _before(example: rulings.Example) -> Answer | None:
    return Shown(example.item).listed(example.before)


def _after(example: rulings.Example) -> Answer | None:
    return Shown(example.item).listed(example.after)


expose(Ruling, "id name label made_at withdrawn_at", event="event_id", made_by=Member | None)
expose(rulings.Example, "", item="item.id", before=_before, after=_after, called="RulingExample")
expose(rulings.Preview, "changed settled pinned gold unsettled", called="RulingPreview")


@route("GET", "rulings/", Role.REVIEWER)
def list_rulings(member: Member, paging: Paging) -> Page[Ruling]:
    """Newest first, with those that are withdrawn."""
    return paging.by_id(member.project.rulings.select_related("made_by__user"), newest_first=True)


@route("POST", "rulings/", Role.LEAD, status=201)
def make_ruling(member: Member, event: Id, name: RuledName, label: str) -> Ruling:
    """Replaces any earlier ruling on the name. Beyond the first few, decisions follow in the background."""
    return rulings.rule(member.user, member.project, event_of(member, event), name, label)


@route("GET", "rulings/preview/", Role.LEAD)
def preview_ruling(member: Member, event: Id, name: RuledName, label: str) -> rulings.Preview:
    """The decisions that the ruling would change, and the disputes that it would settle."""
    return rulings.preview(member.user, member.project, event_of(member, event), name, label)


@route("DELETE", "rulings/<int:ruling_id>/", Role.LEAD)
def withdraw_ruling(member: Member, ruling_id: Id) -> None:
    """Gives every decision back what it would be without the ruling."""
    rulings.withdraw(member.user, get_object_or_404(member.project.rulings, pk=ruling_id))
