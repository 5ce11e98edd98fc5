"""What reviewers say about items, and what leads rule about names."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from annotate.models.items import Item
from annotate.models.people import Member
from annotate.models.posts import Event
from annotate.models.projects import Project


class Note(models.Model):
    """A comment on an item, or a step in its review."""

    class Step(models.TextChoices):
        COMMENTED = "commented", gettext_lazy("commented")
        ESCALATED = "escalated", gettext_lazy("escalated it to an expert")
        RETURNED = "returned", gettext_lazy("returned it to reviewers")
        REOPENED = "reopened", gettext_lazy("reopened it")
        UNFLAGGED = "unflagged", gettext_lazy("cleared the flag")
        DECLINED = "declined", gettext_lazy("declined a fix")
        PARTED = "parted", gettext_lazy("kept it apart from its namesakes")
        REJOINED = "rejoined", gettext_lazy("let it share with its namesakes again")

    item = models.ForeignKey(Item, models.CASCADE, related_name="notes")
    made_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    step = models.CharField(max_length=10, choices=Step)
    text = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)


class Ruling(models.Model):
    """Gives a name one label in all of an event's decisions, until it is withdrawn."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rulings")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+", db_index=False)
    name = models.TextField()  # A `Unit.name`.
    label = models.TextField()
    made_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "event", "name"], condition=Q(withdrawn_at=None), name="one_ruling_per_name"
            )
        ]


class Correction(models.Model):
    """A fix of an item's decision, sent back from a project that it feeds."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="corrections")
    origin = models.ForeignKey(Item, models.CASCADE, related_name="sent_back")
    made_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    old = models.JSONField(null=True)  # The span that it replaces, or None for one that was missed.
    new = models.JSONField()
    open = models.BooleanField(default=True)  # Until it is taken or declined.

    class Meta:
        indexes = [models.Index(fields=["item"], condition=Q(open=True), name="correction_open")]
