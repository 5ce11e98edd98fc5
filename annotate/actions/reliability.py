"""Keeps the weighted rule's estimate of each person up to date."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from annotate.jobs.scheduling import enqueue
from annotate.kinds.base import Unit
from annotate.kinds.voting import fit_reliabilities
from annotate.models import CHECKS, Annotation, Project, Queue

# A fit reads every answer, so the gaps between fits grow with the project.
_GROWTH = 1.25
_LEAST_NEW_ANSWERS = 20


def refit_when_stale(project: Project, annotations: Sequence[Annotation]) -> None:
    """Asks for a fit if any of these people has answered much more since the last one."""
    if project.merge_rule == Project.MergeRule.WEIGHTED and any(
        each.member.answer_count >= _GROWTH * each.member.reliability.get("answers", 0) + _LEAST_NEW_ANSWERS
        for each in annotations
    ):
        ask_for_fit(project)


def ask_for_fit(project: Project) -> None:
    enqueue(project, "reliability", Queue.HEAVY)


def estimate(project: Project) -> dict[int, dict[str, Any]]:
    """Every member's `reliability`, by their id. It is slow, and needs no lock."""
    members = list(project.members.all())
    trusts = {member.pk: member.trust for member in members}
    fitted = fit_reliabilities(_overlapped(project, list(trusts)), trusts, len(project.labels))
    return {member.pk: fitted[member.pk] | {"answers": member.answer_count} for member in members}


def _overlapped(project: Project, member_ids: list[int]) -> Iterator[dict[int, list[Unit]]]:
    opinions = Annotation.objects.filter(member__in=member_ids, member__excluded=False, answer__isnull=False)
    rows = opinions.exclude(reason__in=CHECKS).order_by("item").values_list("item", "member", "answer")
    for _, of_item in groupby(rows.iterator(), itemgetter(0)):
        answers = {member_id: answer for _, member_id, answer in of_item}
        if len(answers) > 1:
            yield {member_id: project.kind.units(answer or {}) for member_id, answer in answers.items()}
