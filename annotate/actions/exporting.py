"""Lets a project's labels leave the server."""

from annotate.actions.logbook import log
from annotate.models import Deed, Project
from annotate.queries.access import Actor
from annotate.queries.exports import Export

OPTIONS = ("identified", "unlabelled", "silver")


def start_export(actor: Actor, project: Project, format: str, **options: bool) -> Export:
    """Takes `OPTIONS`. It is logged before the first byte, since a download can be cut short."""
    export = Export(actor, project, format, **options)
    privacy = [] if options.get("identified") else ["pseudonymised"]
    log(actor, Deed.EXPORT, project, ", ".join([format, *privacy, *filter(options.get, OPTIONS)]))
    return export
