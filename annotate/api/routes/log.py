"""The audit log, newest first. An empty `actor` is a command."""

from django.contrib.auth.models import User

from annotate.api.paging import Page, Paging
from annotate.api.routing import route
from annotate.api.shapes import expose
from annotate.models import LogEntry, Member, Role
from annotate.queries.logbook import server_log

expose(LogEntry, "id made_at actor deed detail", project="project.slug")


@route("GET", "log/", Role.LEAD)
def list_log(member: Member, paging: Paging) -> Page[LogEntry]:
    """The project's exports, disclosures, deletions and changes of role."""
    return paging.by_id(member.project.log.all(), newest_first=True)


@route("GET", "log/")
def list_server_log(user: User, paging: Paging) -> Page[LogEntry]:
    """For an administrator: every project's entries, with sign-ins and tokens."""
    return paging.by_id(server_log(user).select_related("project"), newest_first=True)
