"""Items, which are what answers are about, and the holds by which they are handed out."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy

from annotate.kinds.base import Subject
from annotate.models.people import Member
from annotate.models.posts import Post
from annotate.models.projects import Project
from annotate.models.versions import ModelVersion


class Reason(models.TextChoices):
    """Why an item was served to a person."""

    RANKED = "ranked", gettext_lazy("Picked by the model")
    UNRANKED = "unranked", gettext_lazy("Next in the pool")
    AUDIT = "audit", gettext_lazy("Drawn at random, shown blind")
    OVERLAP = "overlap", gettext_lazy("A further opinion")
    GRID = "grid", gettext_lazy("Confirmed in the grid")
    QUIZ = "quiz", gettext_lazy("Quiz question")
    GOLD = "gold", gettext_lazy("Hidden gold question")
    IMPORTED = "imported", gettext_lazy("Imported")


# Answers given for these reasons measure the person. They are no opinion on the item.
CHECKS = (Reason.QUIZ, Reason.GOLD)
# The items that are about a name. Only they are indexed by sharing, and a query must say this to use those indexes.
NAMED = Q(subject__isnull=False)


class Item(models.Model):
    class State(models.TextChoices):
        FRESH = "fresh", gettext_lazy("Not started")  # Only these take new suggestions and ranks.
        STARTED = "started", gettext_lazy("In progress")
        DISPUTED = "disputed", gettext_lazy("Disputed")
        ESCALATED = "escalated", gettext_lazy("Escalated")
        DECIDED = "decided", gettext_lazy("Decided")

    class Sharing(models.TextChoices):
        """Where an item stands in settling its namesakes: the other items with its fingerprint."""

        NONE = ""
        AWAITED = "awaited"  # Its answer may yet settle them, so they are not handed out.
        DUE = "due"  # They have yet to follow its decision, so they are not handed out either.
        OFFERED = "offered"  # They follow it.
        LATE = "late"  # More have arrived since, and have yet to be offered it.

    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    post = models.ForeignKey(Post, models.PROTECT, related_name="items", db_index=False)
    key = models.CharField(max_length=40, blank=True, default="")  # Empty for a whole post; "START:END" for a mention.
    subject = models.JSONField(null=True)  # The mention, as a span.
    fed = models.BooleanField(default=False)  # It came from a decision of `Project.feed`.
    withdrawn = models.BooleanField(default=False)  # That decision has lost it, and it is kept for people's work on it.
    sharing = models.CharField(max_length=10, choices=Sharing, blank=True, default=Sharing.NONE)
    apart = models.BooleanField(default=False)  # It neither follows its namesakes nor leads them.
    state = models.CharField(max_length=10, choices=State, default=State.FRESH)
    vacancies = models.PositiveSmallIntegerField(default=0)  # Further people that a started item can be handed to.
    opened = models.PositiveBigIntegerField(default=0)  # `Project.clock` when it last gained a vacancy.
    changed = models.PositiveBigIntegerField(default=0)  # `Project.clock` when its labels last changed.
    audit = models.BooleanField(default=False)  # Always shown blind, and never trained on.
    gold = models.BooleanField(default=False)  # Its decision is the key to a quiz or gold question.
    flagged = models.BooleanField(default=False)
    silvered = models.BooleanField(default=False)  # While it is fresh, its `Silver` counts and only audits draw it.

    draw = models.FloatField()  # Uniform in [0, 1): the order of unranked items, and the audit's lottery.
    fingerprint = models.BigIntegerField()
    repeat = models.BooleanField(default=False)  # An earlier item has the same fingerprint.
    rank = models.PositiveIntegerField(null=True)  # Lowest first; only the head of the queue has one.

    # Frozen from the first hand-out, so that no later opinion sees what was learned from an earlier one.
    suggestion = models.JSONField(null=True)
    options = models.JSONField(null=True)  # The ranked candidates, for a kind that has them.
    confidence = models.FloatField(null=True)
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "project", "key"], name="one_item_per_key")]
        indexes = [
            # The partial ones come last, because of indexes that seem equal SQLite takes the last made.
            models.Index(fields=["project", "id"], name="items_in_order"),
            models.Index(fields=["project", "state", "repeat", "draw"], name="item_pool"),
            models.Index(fields=["project", "fingerprint"], name="item_copies"),
            models.Index(fields=["project", "changed"], name="item_changes"),
            models.Index(fields=["project", "sharing", "fingerprint"], condition=NAMED, name="item_sharing"),
            models.Index(fields=["project", "state", "fingerprint"], condition=NAMED, name="item_names"),
            models.Index(
                fields=["project", "state", "confidence"], condition=Q(confidence__isnull=False), name="item_confident"
            ),
            models.Index(fields=["project", "rank"], condition=Q(rank__isnull=False), name="item_queue"),
            models.Index(fields=["project", "opened", "id"], condition=Q(vacancies__gt=0), name="item_opened"),
            models.Index(fields=["project", "draw"], condition=Q(gold=True), name="item_gold"),
            models.Index(fields=["project", "id"], condition=Q(flagged=True), name="item_flagged"),
            models.Index(fields=["project", "state"], condition=Q(silvered=True), name="item_silver"),
            models.Index(fields=["project", "state", "repeat", "draw"], condition=Q(silvered=False), name="item_open"),
            models.Index(
                fields=["project", "state", "repeat", "draw"], condition=Q(version=None), name="item_unscored"
            ),
            # Each lists a few items among many, in order. No new item is in any, so an import does not write them.
            models.Index(fields=["project", "id"], condition=Q(state="started"), name="item_started"),
            models.Index(fields=["project", "id"], condition=Q(state="disputed"), name="item_disputed"),
            models.Index(fields=["project", "id"], condition=Q(state="escalated"), name="item_escalated"),
            models.Index(fields=["project", "id"], condition=Q(state="decided"), name="item_decided"),
            models.Index(fields=["project", "id"], condition=Q(audit=True), name="item_audit"),
            models.Index(fields=["project", "id"], condition=Q(withdrawn=True), name="item_withdrawn"),
        ]

    @property
    def is_silver(self) -> bool:
        return self.silvered and self.state == self.State.FRESH

    @property
    def span(self) -> Subject:
        """`subject`, but empty for a whole post."""
        return self.subject or {}


class Serving(models.Model):
    """An item as it was put before one person."""

    reason = models.CharField(max_length=10, choices=Reason)
    suggestion = models.JSONField(null=True)  # None when the item was shown blind, or no model had scored it.
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+", db_index=False)
    trap = models.BooleanField(default=False)  # The suggestion was made wrong on purpose.

    class Meta:
        abstract = True


class Hold(Serving):
    """Lasts until it is answered. One that has lapsed frees its item, and lets a late answer in."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="holds", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="holds")
    expires_at = models.DateTimeField(null=True, db_index=True)  # None once it has lapsed.
    in_grid = models.BooleanField(default=False)  # Also of a gold question, whose reason does not say.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "member"], name="one_hold_per_person")]
