"""Starts a pull or a push for a page or the API, with the one Label Studio that the operator has named."""

from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotate.actions.locking import writing
from annotate.actions.projects import event_for_import
from annotate.errors import Forbidden, Refused
from annotate.formats.studio_dialect import Dialect
from annotate.jobs.scheduling import enqueue
from annotate.models import Job, Member, Queue, Role
from annotate.queries.access import authorise
from annotate.queries.studio_projects import PULL, PUSH, last_transfer


class Order(NamedTuple):
    """What a job's key says. A zero stands for none."""

    user: int
    number: int
    event: int = 0
    identified: int = 0
    undecided: int = 0

    @classmethod
    def of(cls, job: Job) -> "Order":
        return cls(*map(int, job.key.split(":")))

    @property
    def actor(self) -> User:
        """As they are now, since a job can run again much later."""
        user = User.objects.get(pk=self.user)
        _require_administrator(user)
        return user


def start_pull(member: Member, number: int | None, event_name: str = "") -> Job:
    with writing(member.project) as project:
        _check(member)
        event = event_for_import(member.user, project, event_name).pk if event_name.strip() else 0
        return _start(member, PULL, Order(member.user_id, number or 0, event))


def start_push(member: Member, number: int | None, *, identified: bool = False, undecided: bool = False) -> Job:
    with writing(member.project):
        _check(member)
        return _start(member, PUSH, Order(member.user_id, number or 0, 0, identified, undecided))


def _check(member: Member) -> None:
    authorise(member.user, member.project, Role.LEAD)
    _require_administrator(member.user)
    if not (settings.STUDIO_URL and settings.STUDIO_TOKEN):
        raise Refused(_("The server was started without LABEL_STUDIO_URL and LABEL_STUDIO_API_KEY."))
    Dialect(member.project.kind, member.project.labels)  # It refuses a kind that Label Studio cannot show.


def _require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden(
            _("Only an administrator can pull or push, because the server's token opens every project there.")
        )


def _start(member: Member, name: str, order: Order) -> Job:
    """A project keeps one such job, so that two pushes cannot both add a post and no failed one is tried again."""
    if earlier := last_transfer(member.project):
        if earlier.state in (Job.State.QUEUED, Job.State.RUNNING):
            raise Refused(_("A pull or push is under way. Wait for it to end."))
        earlier.delete()
    return enqueue(member.project, name, Queue.HEAVY, ":".join(str(int(part)) for part in order))
