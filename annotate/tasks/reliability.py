"""Fits each person's reliability for the weighted rule, which may then be sure of what it had declined."""

from django.utils.translation import gettext as _

from annotate.actions.locking import writing
from annotate.actions.reliability import estimate
from annotate.jobs.running import Attempt
from annotate.models import Item, Member
from annotate.tasks.resettle import in_batches


def run(attempt: Attempt) -> None:
    attempt.report(_("Estimating each person's reliability"))
    fitted = [Member(pk=pk, reliability=reliability) for pk, reliability in estimate(attempt.project).items()]
    with writing(attempt.project), attempt.publishing():
        Member.objects.bulk_update(fitted, ["reliability"])
    in_batches(attempt, list(attempt.project.items.filter(state=Item.State.DISPUTED).values_list("pk", flat=True)))
