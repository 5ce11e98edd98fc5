"""How a member's "Why?" stands."""

from typing import Any

from annotate.errors import NotFound
from annotate.models import Explanation, Job, Member
from annotate.queries.context import item_in_view


def explanation_of(member: Member, item_id: int) -> dict[str, Any]:
    """Its "state" is "waiting", "failed" or "ready"."""
    asked = Explanation.objects.filter(member=member, item=item_in_view(member, item_id)[0]).first()
    if asked is None:
        raise NotFound(f"Your last “Why?” was not about item {item_id}.")
    if asked.result is not None:
        return {"state": "ready", **asked.result}
    failed = member.project.jobs.filter(name="explain", key=str(member.pk), state=Job.State.FAILED).exists()
    return {"state": "failed" if failed else "waiting"}
