"""Who holds what."""

from datetime import datetime

from django.db.models import QuerySet

from annotate.models import Hold, Item, Member, Project
from annotate.queries.prepared import prepared, prepared_first


@prepared_first
def hold_on(item: Item, member: Member) -> QuerySet[Hold]:
    """It may have lapsed."""
    return Hold.objects.select_related("version").filter(item=item, member=member)


@prepared
def held_by(member: Member) -> QuerySet[Hold]:
    """Those that have not lapsed, oldest first."""
    live = Hold.objects.filter(member=member, expires_at__isnull=False)
    return live.select_related("item__post", "version").order_by("pk")


@prepared
def live_reasons(item: Item) -> QuerySet[Hold, str]:
    """Why each person who now holds the item was given it."""
    return Hold.objects.filter(item=item, expires_at__isnull=False).values_list("reason", flat=True)


@prepared
def expired(project: Project, now: datetime) -> QuerySet[Hold]:
    return Hold.objects.filter(member__project=project, expires_at__lt=now)
