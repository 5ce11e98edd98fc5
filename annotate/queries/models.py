"""What a project's model reads besides labels: its last version, and the pool."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from annotate.models import Annotation, Decision, Hold, Item, Job, ModelVersion, Project, Queue, Reason


def serving_version(project: Project) -> ModelVersion | None:
    return project.versions.order_by("-number").first()


def clock_of(project: Project) -> int:
    """As it is now, not as it was when `project` was read."""
    return Project.objects.values_list("clock", flat=True).get(pk=project.pk)


def clock_before_last(project: Project, count: int) -> int:
    """The clock after which only the last `count` labelled items changed."""
    labelled = project.items.filter(changed__gt=0).exclude(decision__method=Decision.Method.PROPAGATED)
    earlier = labelled.order_by("-changed").values_list("changed", flat=True)[count:]
    return earlier.first() or 0


def answered_since(project: Project, clock: int) -> set[int]:
    """The items that changed after `clock` and that a person, rather than a file, has answered."""
    annotations = Annotation.objects.filter(item__project=project, item__changed__gt=clock)
    return set(annotations.exclude(reason=Reason.IMPORTED).values_list("item", flat=True))


def fresh_items(project: Project) -> QuerySet[Item]:
    """In the order in which they are served when none is ranked."""
    return project.items.filter(state=Item.State.FRESH).order_by("repeat", "draw")


def held_unscored(project: Project) -> list[int]:
    """Items that went to a person before any model had seen them, and that nobody has answered yet."""
    held = Hold.objects.filter(member__project=project, expires_at__isnull=False, item__version=None)
    return list(held.filter(item__state=Item.State.STARTED, item__annotations=None).values_list("item", flat=True))


def holds_up_others(project: Project) -> bool:
    """It has nothing to suggest for, as a past event has not, and a project that has is waiting for the worker."""
    waiting = Job.objects.filter(queue=Queue.FAST, state=Job.State.QUEUED)
    undecided = waiting.filter(project__item_count__gt=F("project__decided_count"))
    return project.item_count == project.decided_count and undecided.exists()


def no_longer_fresh(ids: Collection[int]) -> list[int]:
    """Those that have been removed or made silver too."""
    waiting = Item.objects.filter(pk__in=ids, state=Item.State.FRESH, silvered=False)
    return sorted(set(ids) - set(waiting.values_list("pk", flat=True)))
