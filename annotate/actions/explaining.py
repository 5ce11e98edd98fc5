"""Asks a worker which words drove a suggestion, and keeps its answer."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotate.errors import Refused
from annotate.jobs.running import Attempt
from annotate.jobs.scheduling import enqueue
from annotate.jobs.worker import is_staffed
from annotate.models import Explanation, Member, Queue
from annotate.queries.context import item_in_view


def ask_why(member: Member, item_id: int) -> None:
    """Only of a suggestion that this member was shown. It replaces their last question."""
    if not member.project.kind.explains:
        raise Refused("This project's suggestions cannot be explained word by word.")
    item, serving = item_in_view(member, item_id)
    if serving is None or serving.suggestion is None:
        raise Refused("You were shown no suggestion for this post, so there is none to explain.")
    if not is_staffed(Queue.FAST):
        raise Refused("No worker is running, so suggestions cannot be explained now.")
    with transaction.atomic():
        asked = {"item": item, "suggestion": serving.suggestion, "result": None}
        Explanation.objects.update_or_create(member=member, defaults=asked)
        # The heavy queue can be busy for an hour.
        enqueue(member.project, "explain", Queue.FAST, str(member.pk))


def publish_explanation(attempt: Attempt, asked: Explanation, result: Mapping[str, Any]) -> None:
    """Unless the member has since asked about another item."""
    with attempt.publishing():
        Explanation.objects.filter(pk=asked.pk, item=asked.item_id).update(result=result)
