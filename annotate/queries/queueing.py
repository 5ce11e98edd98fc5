"""The first item of each stream that people are handed. With `sharing`, names that are in hand are passed over."""

from django.db.models import Exists, OuterRef, QuerySet

from annotate.models import Annotation, GivenPrediction, Hold, Item, Member, Project
from annotate.queries.namesakes import names_in_hand
from annotate.queries.prepared import prepared_first


def unseen_by(project: Project, member: Member) -> QuerySet[Item]:
    return _items(project).filter(
        ~Exists(Annotation.objects.filter(item=OuterRef("pk"), member=member)),
        ~Exists(Hold.objects.filter(item=OuterRef("pk"), member=member, expires_at__isnull=False)),
    )


def vacancies(project: Project, member: Member, since: int) -> QuerySet[Item]:
    """Those that opened at that clock or later, the oldest first."""
    return unseen_by(project, member).filter(vacancies__gt=0, opened__gte=since).order_by("opened", "pk")


vacant = prepared_first(vacancies)


@prepared_first
def gold(project: Project, member: Member, least_draw: float) -> QuerySet[Item]:
    return unseen_by(project, member).filter(gold=True, draw__gte=least_draw).order_by("draw")


@prepared_first
def original(project: Project, sharing: bool, least_draw: float) -> QuerySet[Item]:
    """Fresh, and no copy of another."""
    # `repeat__in` compiles to a comparison, which SQLite looks up in the index; `repeat=False` would scan.
    fresh = _items(project, sharing).filter(state=Item.State.FRESH, repeat__in=[False])
    return fresh.filter(draw__gte=least_draw).order_by("draw")


@prepared_first
def ranked(project: Project, sharing: bool) -> QuerySet[Item]:
    return _items(project, sharing).filter(rank__isnull=False).order_by("rank")


@prepared_first
def unranked(project: Project, sharing: bool) -> QuerySet[Item]:
    return _items(project, sharing).filter(state=Item.State.FRESH, silvered=False).order_by("repeat", "draw")


@prepared_first
def last_id(project: Project) -> QuerySet[Item, int]:
    return Item.objects.filter(project=project).order_by("-pk").values_list("pk", flat=True)


@prepared_first
def last_prediction(item: Item) -> QuerySet[GivenPrediction]:
    return GivenPrediction.objects.filter(item=item).order_by("-pk")


def _items(project: Project, sharing: bool = False) -> QuerySet[Item]:
    items = Item.objects.filter(project=project).select_related("post", "version")
    return items.exclude(fingerprint__in=names_in_hand(project)) if sharing else items
