"""Writes the audit log. Call it in the transaction of the deed itself."""

from annotate.models import Deed, LogEntry, Project
from annotate.queries.access import OPERATOR, Actor


def log(actor: Actor, deed: Deed, project: Project | None, detail: str = "") -> None:
    LogEntry.objects.create(
        actor="" if actor is OPERATOR else actor.username, deed=deed, project=project, detail=detail
    )
