"""Works decisions out again: one member's items if the job's key is their id, and otherwise all undecided ones."""

from collections.abc import Callable, Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from annotate.actions.decisions import BATCH, settle, settle_each
from annotate.actions.reliability import ask_for_fit
from annotate.jobs.running import Attempt
from annotate.models import Item, Project


def run(attempt: Attempt) -> None:
    project = attempt.project
    chosen = Q(state__in=[Item.State.STARTED, Item.State.DISPUTED])
    if attempt.job.key:
        # Items that they never met may have been waiting for them.
        chosen |= Q(pk__in=project.members.get(pk=int(attempt.job.key)).annotations.values("item"))
    in_batches(attempt, list(project.items.filter(chosen).values_list("pk", flat=True)))
    if attempt.job.key and project.merge_rule == Project.MergeRule.WEIGHTED:
        ask_for_fit(project)


def in_batches(attempt: Attempt, ids: Sequence[int], step: Callable[[Project, Item], None] = settle) -> None:
    for start in range(0, len(ids), BATCH):
        attempt.report(_("Working out decisions again"), start, len(ids))
        settle_each(attempt.project, ids[start : start + BATCH], step)
