"""Reads the audit log."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotate.errors import Forbidden
from annotate.models import LogEntry


def server_log(user: User) -> QuerySet[LogEntry]:
    if not user.is_superuser:
        raise Forbidden(_("Only an administrator can read the server's log."))
    return LogEntry.objects.all()
