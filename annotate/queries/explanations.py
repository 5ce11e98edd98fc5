"""How a member's "Why?" stands."""

from typing import Any

from django.utils.translation import gettext as _

from annotate.errors import NotFound, Refused
from annotate.kinds.base import Answer
from annotate.models import Explanation, Job, Member
from annotate.queries.context import item_in_view


def suggestion_shown(member: Member, item_id: int) -> Answer:
    """What the member may ask about. The item's own suggestion may differ from it, or be hidden from them."""
    if not member.project.kind.explains:
        raise Refused(_("This project's suggestions cannot be explained word by word."))
    __, serving = item_in_view(member, item_id)
    if serving is None or serving.suggestion is None:
        raise Refused(_("You were shown no suggestion for this post, so there is none to explain."))
    return serving.suggestion


def explanation_of(member: Member, item_id: int) -> dict[str, Any]:
    """Its "state" is "waiting", "failed" or "ready"."""
    suggestion_shown(member, item_id)
    asked = Explanation.objects.filter(member=member, item=item_id).first()
    if asked is None:
        raise NotFound(_("Your last “Why?” was not about item {item_id}.").format(item_id=item_id))
    if asked.result is not None:
        return {"state": "ready", **asked.result}
    failed = member.project.jobs.filter(name="explain", key=str(member.pk), state=Job.State.FAILED).exists()
    return {"state": "failed" if failed else "waiting"}
