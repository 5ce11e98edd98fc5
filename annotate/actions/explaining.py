"""Asks a worker which words drove a suggestion, and keeps its answer."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.jobs.worker import is_staffed
from annotate.models import Explanation, Member, Queue
from annotate.queries.explanations import suggestion_shown


def ask_why(member: Member, item_id: int) -> None:
    """Only of a suggestion that this member was shown. It replaces their last question."""
    suggestion = suggestion_shown(member, item_id)
    if not is_staffed(Queue.FAST):
        raise Refused(_("No worker is running, so suggestions cannot be explained now."))
    with transaction.atomic():
        asked = {"item_id": item_id, "suggestion": suggestion, "result": None}
        Explanation.objects.update_or_create(member=member, defaults=asked)
        # The heavy queue can be busy for an hour.
        enqueue(member.project, "explain", Queue.FAST, str(member.pk))


def publish_explanation(attempt: Attempt, asked: Explanation, result: Mapping[str, Any]) -> None:
    """Unless the member has since asked about another item."""
    with attempt.publishing():
        Explanation.objects.filter(pk=asked.pk, item=asked.item_id).update(result=result)
