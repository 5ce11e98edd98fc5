"""What an event's map is drawn from. All but `ExactPoints` is derived, and is made again if it is deleted."""

from django.db import models
from django.utils import timezone

from annotate.models.posts import Event
from annotate.models.projects import Project


class Lens(models.Model):
    """An event as one set of projects knows it. People who may read the same projects share one."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64, unique=True)  # `Scope.key`.
    projects = models.ManyToManyField(Project, related_name="lenses")
    made_at = models.DateTimeField(default=timezone.now)
    watched_at = models.DateTimeField(default=timezone.now)
    followed = models.JSONField(default=dict)  # A `Bookmark` for each project's id. Without one, all is read again.
    swept = models.PositiveBigIntegerField(null=True, default=0)  # The last post read, while all are being read.
    turn = models.PositiveBigIntegerField(default=0)  # Ticks at each write, so that a slow writer finds out.
    revision = models.CharField(max_length=16, blank=True)  # Drawn afresh when a block changes.


class LensBlock(models.Model):
    """The marks of a run of post ids, packed by `formats.mark_blocks`."""

    lens = models.ForeignKey(Lens, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveBigIntegerField()
    revision = models.CharField(max_length=16)
    legend = models.JSONField()
    rows = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lens", "number"], name="one_block_per_number")]


class Stirring(models.Model):
    """Posts whose items changed in a way that ticks no clock: a suggestion, silver, or a deletion."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="stirrings")
    posts = models.JSONField()


class ExactPoints(models.Model):
    """A lead's choice to map the project's posts of this event where they were sent from, uncoarsened."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "event"], name="one_choice_of_exact_points")]
