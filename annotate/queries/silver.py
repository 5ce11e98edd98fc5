"""A project's silver, and the requests for it."""

from django.db.models import QuerySet

from annotate.models import Certificate, Item, Project, Silver

JOB = "silver"


def silver_of(project: Project) -> QuerySet[Silver]:
    """Silver gives way as soon as a person takes its item, or anything decides it."""
    return Silver.objects.filter(item__project=project, item__silvered=True, item__state=Item.State.FRESH)


def silver_count(project: Project) -> int:
    if not project.certificates.exists():  # Most have never asked for any, and their pages count no items.
        return 0
    return project.items.filter(silvered=True, state=Item.State.FRESH).count()


def standing_certificate(project: Project) -> Certificate | None:
    """The promise under which the silver was labelled."""
    return project.certificates.filter(state__in=Certificate.IN_FORCE).last()


def latest_request(project: Project) -> Certificate | None:
    return project.certificates.last()
