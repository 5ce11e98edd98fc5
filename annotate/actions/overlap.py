"""How many people an item needs, and whether the team has them."""

from collections.abc import Sequence

from django.db.models import Q

from annotate.jobs.scheduling import enqueue
from annotate.kinds.voting import agreement, aligned
from annotate.models import Annotation, Item, Member, Project, Queue, Role

# What a person must show on gold questions before the lean rule lets their answer stand alone.
PROVEN_CHECKS = 8
PROVEN_TRUST = 0.75
PROVEN_TRAPS = 2  # Wrong suggestions corrected, which someone who accepts everything never does.


def answers_wanted(project: Project, item: Item, opinions: Sequence[Annotation]) -> int:
    """In all, given the opinions so far."""
    given = len(opinions)
    if opinions and all(is_doubted(opinion.member) for opinion in opinions):
        return max(given + 1, least_answers(project, item))
    if project.lean and (not opinions or (given == 1 and _stands_alone(project, opinions[0]))):
        return 1
    least = least_answers(project, item)
    if given < max(least, 2):
        return least
    units = aligned(project.kind, [opinion.answer or {} for opinion in opinions])
    # Rounded, so that four of five equal trusts make 80%.
    agreed = round(agreement(units, [opinion.member.trust for opinion in opinions]), 9) >= project.min_agreement
    return given if agreed or given >= project.max_overlap else given + 1


def least_answers(project: Project, item: Item) -> int:
    # The draw's later digits, because its first ones order the queue.
    if item.draw * 1e6 % 1 >= project.overlap_share:
        return 1
    return max(project.overlap, 2) if project.lean else project.overlap


def is_doubted(member: Member) -> bool:
    """Such a person's answers still vote, but decide nothing without someone else's."""
    return member.standing == Member.Standing.PAUSED or (member.accepts_blindly and not member.is_reviewer)


def anyone_left(project: Project, item: Item, annotations: Sequence[Annotation]) -> bool:
    """Whether it is worth waiting for someone who has not met the item."""
    awaited = Q(role=Role.ANNOTATOR)
    # Reviewers and leads may never label. Those who do are awaited for the first opinions, and adjudicate the rest.
    if sum(annotation.is_opinion for annotation in annotations) < least_answers(project, item):
        awaited |= Q(answer_count__gt=0, role__gt=Role.RESPONDER)
    working = project.members.filter(awaited, active=True, excluded=False).exclude(standing=Member.Standing.PAUSED)
    return working.exclude(pk__in=[annotation.member_id for annotation in annotations]).exists()


def team_changed(project: Project) -> None:
    """Call it when someone comes or goes: items may be waiting for them, or be in dispute for want of them."""
    unsettled = project.items.filter(state__in=[Item.State.STARTED, Item.State.DISPUTED])
    if project.answer_count and unsettled.exists():
        enqueue(project, "resettle", Queue.HEAVY)


def _stands_alone(project: Project, opinion: Annotation) -> bool:
    member = opinion.member
    proven = (
        member.checks >= PROVEN_CHECKS
        and member.trust >= max(PROVEN_TRUST, project.min_trust)
        and member.traps - member.traps_accepted >= max(PROVEN_TRAPS, member.traps_accepted + 1)
    )
    if not proven or opinion.suggestion is None or opinion.answer is None:
        return False
    return project.kind.compare(opinion.answer, opinion.suggestion).identical
