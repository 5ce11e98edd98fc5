"""The audit answers that can judge a model, and the part of the pool that they are a random sample of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.kinds.base import Answer, Kind
from annotate.kinds.links.places import HOMES
from annotate.models import CHECKS, Annotation, AuditDraw, Decision, Item, Project, ProjectPlace, Reason
from annotate.queries.curriculum import used_to_choose

_HORIZONS = 20  # Tried, where items keep arriving.


class Audited(NamedTuple):
    item: int
    answers: Sequence[Answer]  # The decision, or else the opinions so far. Empty if it must count as wrong.

    def confirms(self, kind: Kind, answer: Answer, *, loose: bool = False) -> bool:
        """What people could not answer counts against the model: leaving it out would leave out the hard items."""
        found = [kind.compare(answer, given) for given in self.answers]
        return bool(found) and all(one.exact == one.units if loose else one.identical for one in found)


class Sample(NamedTuple):
    audit: list[Audited]
    uncounted: int  # Other audit answers.
    pool: QuerySet[Item]  # What `audit` speaks for.
    uncovered: int  # Fresh items that arrived too late for that.
    taken: int  # Items that left the pool since the first draw, in a way that may favour the easy ones.
    since: int  # `Project.clock` at the first draw.


def answered_audit(project: Project) -> QuerySet[Item]:
    answered = Q(decision__isnull=False) | Exists(_annotations().filter(item=OuterRef("pk")))
    return project.items.filter(answered, audit=True, withdrawn=False)


def audit_of(project: Project) -> list[Audited]:
    """Without any item that helped to choose a model, or whose copy a model has learned."""
    taught = project.items.filter(fingerprint=OuterRef("fingerprint"), audit=False, changed__gt=0).exclude(
        Q(decision__method=Decision.Method.PROPAGATED) | Q(state=Item.State.FRESH)
    )
    items = answered_audit(project).exclude(Exists(taught)).exclude(pk__in=used_to_choose(project))
    opinions: defaultdict[int, list[Any]] = defaultdict(list)
    awaiting = _annotations().filter(item__in=items.filter(state=Item.State.STARTED), answer__isnull=False)
    for item_id, answer in awaiting.values_list("item", "answer"):
        opinions[item_id].append(answer)
    # A model finds a place that an answer added only because of that answer, and the pool will have no such help.
    added = ProjectPlace.objects.filter(project=project, source__name__in=[name for name, _ in HOMES.values()])
    given_away = set(added.values_list("identifier", flat=True))
    audit = []
    for pk, decided, place in items.order_by("pk").values_list("pk", "decision__answer", "decision__answer__place__id"):
        audit.append(Audited(pk, [] if place in given_away else [decided] if decided else opinions[pk]))
    return audit


def sample_of(project: Project) -> Sample:
    """Chosen by counts alone, so that no answer's being right or wrong bears on it."""
    draws = AuditDraw.objects.filter(item__project=project).values_list("item", "last_item", "clock")
    drawn = {item: (last, clock) for item, last, clock in draws}
    audit = [one for one in audit_of(project) if one.item in drawn]
    fresh = project.items.filter(state=Item.State.FRESH, repeat=False, withdrawn=False)

    def speaking_for(horizon: int) -> list[Audited]:
        return [one for one in audit if one.item <= horizon <= drawn[one.item][0]]

    # A draw says nothing of items that came later. So take the moment at which pool and audit were largest together.
    horizons = sorted({drawn[one.item][0] for one in audit}, reverse=True)
    pool = fresh
    if horizons := horizons[:: 1 + len(horizons) // _HORIZONS]:
        horizon = max(horizons, key=lambda last: len(speaking_for(last)) * fresh.filter(pk__lte=last).count())
        if fresh.filter(pk__lte=horizon).exists():
            audit, pool = speaking_for(horizon), fresh.filter(pk__lte=horizon)
        else:
            audit = []
    size, since, taken = pool.count(), project.clock, 0
    if audit:
        since, taken = _best_start([drawn[one.item][1] for one in audit], _departures(project, horizon), size)
        audit = [one for one in audit if drawn[one.item][1] >= since]
    return Sample(audit, answered_audit(project).count() - len(audit), pool, fresh.count() - size, taken, since)


def _annotations() -> QuerySet[Annotation]:
    return Annotation.objects.filter(member__excluded=False).exclude(reason__in=CHECKS)


def _departures(project: Project, horizon: int) -> list[int]:
    """When items left other than at random or for the model's doubt: by the grid, a file or a reviewer, say."""
    served = Annotation.objects.filter(item=OuterRef("pk"), reason__in=[Reason.RANKED, Reason.UNRANKED])
    gone = project.items.filter(~Exists(served), pk__lte=horizon, repeat=False, audit=False, changed__gt=0)
    return list(gone.exclude(state=Item.State.FRESH).order_by("changed").values_list("changed", flat=True))


def _best_start(draws: Sequence[int], departures: Sequence[int], pool: int) -> tuple[int, int]:
    """The clock from which draws count, and the departures since. Earlier draws add answers, but stiffen the test."""
    clocks = np.sort(draws)
    taken = len(departures) - np.searchsorted(departures, clocks, side="right")
    best = np.argmax(np.arange(len(clocks), 0, -1) * (pool / (pool + 2 * taken)) ** 2)
    return int(clocks[best]), int(taken[best])
