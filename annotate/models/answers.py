"""What people answered, and what the project decided. Nothing here is overwritten without a copy."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy

from annotate.models.items import CHECKS, Item, Serving
from annotate.models.people import Member


class Annotation(Serving):
    """One person's current answer to one item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="annotations", db_index=False)
    member = models.ForeignKey(Member, models.PROTECT, related_name="annotations")
    answer = models.JSONField(null=True)  # None for a skip.
    flag = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=1)
    seconds = models.FloatField(default=0)
    extra = models.BooleanField(default=False)  # It came after the item had all the answers that it needed.
    score = models.FloatField(null=True)  # Against the key, for a quiz or gold question.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="one_annotation_per_person")]
        indexes = [models.Index(fields=["member", "reason"], name="annotation_reasons")]

    @property
    def is_opinion(self) -> bool:
        """Whether it counts towards the item's decision, agreement and training."""
        return self.answer is not None and self.reason not in CHECKS and not self.member.excluded


class Revision(models.Model):
    """One submit. Its key is made by the sender, so that a retry is recognised."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    key = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    answer = models.JSONField(null=True)
    flag = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "key"], name="one_revision_per_key")]


class Verdict(models.Model):
    """An answer for the whole project, with how it came about."""

    class Method(models.TextChoices):
        SINGLE = "single", gettext_lazy("One answer")
        AGREED = "agreed", gettext_lazy("Agreed")
        VOTED = "voted", gettext_lazy("Voted")
        ADJUDICATED = "adjudicated", gettext_lazy("Adjudicated")
        IMPORTED = "imported", gettext_lazy("Imported")
        PROPAGATED = "propagated", gettext_lazy("Propagated")

    answer = models.JSONField()
    method = models.CharField(max_length=12, choices=Method)
    reasons = models.JSONField(default=list)  # Sentences.
    # If a ruling bears on it, its "answer" and "reasons" without any. The answer is None if there would be no decision.
    unruled = models.JSONField(null=True)
    made_by = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+", db_index=False)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def pinned(self) -> bool:
        """Whether it stands whatever annotators answer later."""
        return self.method in (self.Method.ADJUDICATED, self.Method.IMPORTED)


class Decision(Verdict):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="decision")
    # The item whose decision a propagated one follows.
    source = models.ForeignKey(Item, models.CASCADE, null=True, related_name="followers")


class PastDecision(Verdict):
    item = models.ForeignKey(Item, models.CASCADE, related_name="past_decisions")
