"""The review queues, and what a reviewer needs to know about one item."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from annotate.kinds.base import Answer, Unit
from annotate.kinds.voting import polls
from annotate.models import Annotation, Decision, Item, Member, Note, Project, Suspect
from annotate.queries.corrections import open_corrections
from annotate.queries.suspects import DOUBTED, STRONGEST_FIRST
from annotate.retelling import retold

MOST_CONTRASTED = 4


class ReviewQueue(NamedTuple):
    title: StrOrPromise
    holds: Q
    when_empty: StrOrPromise  # With the kind's {noun} to fill in.
    ranked: bool = False  # By the strength of the doubt, and not by age.


QUEUES = {
    "disputed": ReviewQueue(
        gettext_lazy("Disputed"),
        Q(state=Item.State.DISPUTED),
        gettext_lazy("No disputes. What the merge rule cannot settle appears here."),
    ),
    "escalated": ReviewQueue(
        gettext_lazy("Escalated"),
        Q(state=Item.State.ESCALATED),
        gettext_lazy("Nothing awaits an expert. Escalate a {noun} that needs local knowledge, and it appears here."),
    ),
    "flagged": ReviewQueue(
        gettext_lazy("Flagged"),
        Q(flagged=True),
        gettext_lazy("No flags. When an annotator flags a {noun}, it appears here with their reason."),
    ),
    "fixes": ReviewQueue(
        gettext_lazy("Fixes"),
        Q(pk__in=open_corrections().values("item")),
        gettext_lazy("No fixes. When someone who is linking changes a mention or adds one, it appears here."),
    ),
    "waiting": ReviewQueue(
        gettext_lazy("Waiting for an opinion"),
        Q(Exists(Annotation.objects.filter(item=OuterRef("pk"))), state=Item.State.STARTED, withdrawn=False),
        gettext_lazy(
            "No {noun} is waiting. Those with fewer answers than they need appear here, and you can settle them early."
        ),
    ),
    "doubted": ReviewQueue(
        gettext_lazy("May be wrong"),
        DOUBTED,
        gettext_lazy("No decision is in doubt. Those that the search finds appear here, the likeliest mistake first."),
        ranked=True,
    ),
}


@dataclass
class Side:
    """One distinct answer to an item, and who gave it."""

    answer: Answer  # Quoting the post as the project shows it.
    units: list[Unit]
    members: list[Member] = field(default_factory=list)
    decided: bool = False
    suggested: bool = False
    proposed: bool = False  # By the search for wrong labels.
    differing: set[str] = field(default_factory=set)  # Keys of its units that not every side has alike.
    lacking: list[str] = field(default_factory=list)  # The wording of units that only other sides have.


def queues_of(project: Project) -> list[str]:
    feeds = project.fed_projects.exists() or queued(project, "fixes").exists()
    return [name for name in QUEUES if feeds or name != "fixes"]


def queued(project: Project, queue: str) -> QuerySet[Item]:
    return project.items.filter(QUEUES[queue].holds).order_by(*STRONGEST_FIRST if QUEUES[queue].ranked else ["pk"])


def queue_of(item: Item) -> str:
    """The queue to go on with after an item that was reached from elsewhere."""
    if item.state == Item.State.ESCALATED:
        return "escalated"
    return "flagged" if item.flagged and item.state != Item.State.DISPUTED else "disputed"


def next_in(member: Member, queue: str, item: Item) -> int | None:
    """The next item that the member may settle, going round to the first."""
    others = queued(member.project, queue).exclude(pk=item.pk).values_list("pk", flat=True)
    if not is_expert(member) and queue != "escalated":
        others = others.exclude(state=Item.State.ESCALATED)
    later = Q(pk__gt=item.pk)
    if QUEUES[queue].ranked:
        suspect = Suspect.objects.filter(item=item).first()
        if suspect is None:
            return others.first()
        later = Q(suspect__strength__lt=suspect.strength) | Q(later, suspect__strength=suspect.strength)
    return others.filter(later).first() or others.first()


def is_expert(member: Member) -> bool:
    return member.expert or member.is_lead


def needs_expert(item: Item) -> bool:
    """True from its escalation until an expert returns it, so that a reviewer cannot overrule the expert."""
    last = item.notes.filter(step__in=[Note.Step.ESCALATED, Note.Step.RETURNED]).order_by("pk").last()
    return last is not None and last.step == Note.Step.ESCALATED


def stamp(item: Item) -> str:
    """Changes with anything that a reviewer should have seen before acting on the item."""
    answers = list(item.annotations.order_by("pk").values_list("pk", "revision", "member__excluded"))
    decision = Decision.objects.filter(item=item).values_list("answer", "method", "made_by").first()
    return hashlib.sha256(repr((item.state, answers, decision)).encode()).hexdigest()[:16]


def sides(
    project: Project, item: Item, annotations: Sequence[Annotation], proposal: Answer | None = None
) -> list[Side]:
    """The decision, any proposal against it, and the other distinct answers that count, the most supported first."""
    opinions = [annotation for annotation in annotations if annotation.is_opinion]
    decided = [item.decision.answer] if hasattr(item, "decision") else []
    answers = [*(opinion.answer or {} for opinion in opinions), *decided, *([proposal] if proposal else [])]
    found, places = take_sides(project, item, answers)
    for opinion, place in zip(opinions, places, strict=False):
        found[place].members.append(opinion.member)
    if decided:
        found[places[len(opinions)]].decided = True
    if proposal:
        found[places[-1]].proposed = True
    for side in found:
        side.suggested = item.suggestion is not None and project.kind.compare(side.answer, item.suggestion).identical
    return sorted(found, key=lambda side: (not side.decided, not side.proposed, -len(side.members)))


def take_sides(project: Project, item: Item, answers: Sequence[Answer]) -> tuple[list[Side], list[int]]:
    """The distinct answers with their differences marked, and each answer's place among them."""
    kind, text = project.kind, project.shown(item.post.text)
    found: list[Side] = []
    places = []
    for answer in answers:
        alike = (place for place, side in enumerate(found) if kind.compare(side.answer, answer).identical)
        places.append(next(alike, len(found)))
        if places[-1] == len(found):
            shown = kind.requote(kind.tidy(answer), text)
            found.append(Side(shown, kind.units(shown)))
    contested = {poll.key for poll in polls([side.units for side in found]) if not poll.unanimous}
    for side in found:
        side.differing = contested & {unit.key for unit in side.units}
        side.lacking = _lacking(side, found)
    return found, places


def contrasts(project: Project, found: Sequence[Side]) -> list[tuple[int, int, str]]:
    """How far each two sides differ, with their numbers from 1."""
    contrast = project.kind.contrast
    pairs = combinations(enumerate(found[:MOST_CONTRASTED], 1), 2)
    return [(a, b, retold(contrast(one.answer, other.answer))) for (a, one), (b, other) in pairs] if contrast else []


def type_disputes(found: Sequence[Side]) -> list[Unit]:
    """One unit for each name that the sides label differently."""
    keys = {poll.key for poll in polls([side.units for side in found]) if len(poll.label_votes) > 1}
    return list({unit.name: unit for side in found for unit in side.units if unit.key in keys and unit.name}.values())


def _lacking(side: Side, found: Sequence[Side]) -> list[str]:
    """What other sides mark, except for longer and shorter forms of what this one does, which already stand out."""
    keys = {unit.key for unit in side.units}
    own = [unit.name for unit in side.units if unit.key in side.differing]
    others = (unit for other in found for unit in other.units if unit.key not in keys and unit.wording)
    lacked = (unit for unit in others if not any(name in unit.name or unit.name in name for name in own))
    return list(dict.fromkeys(unit.wording for unit in lacked))
