"""Fine-tuning: a project's choices about it, and each encoder that it made."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.models.items import Item
from annotate.models.projects import Project
from annotate.models.versions import TUNED

LONGEST_BASE = 500


class Tuning(models.Model):
    """A project that has no row has the defaults."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    base = models.CharField(max_length=LONGEST_BASE, blank=True)  # A hub name or folder; empty for the default.
    automatic = models.BooleanField(default=True)
    pretrain = models.BooleanField(default=False)
    shared = models.BooleanField(default=False)  # Any lead on the server may learn from this project.


class PastProject(models.Model):
    """It is learned from for as long as whoever ticked it may read it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="past_projects", db_index=False)
    source = models.ForeignKey(Project, models.CASCADE, related_name="+")
    ticked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")  # Or operator.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source"], name="one_tick_per_past_project")]


class TunedModel(models.Model):
    class State(models.TextChoices):
        TRAINING = "training", gettext_lazy("Training")
        CANCELLED = "cancelled", gettext_lazy("Cancelled")  # It keeps its checkpoint, and can be resumed.
        DISCARDED = "discarded", gettext_lazy("Discarded")
        BETTER = "better", gettext_lazy("Served earlier")  # Than the model that was serving. Only these may serve.
        NO_BETTER = "no-better", gettext_lazy("No better")

    UNFINISHED = (State.TRAINING, State.CANCELLED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="tuned_models", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=120, unique=True)
    state = models.CharField(max_length=10, choices=State, default=State.TRAINING)
    serving = models.BooleanField(default=False)
    afresh = models.BooleanField(default=False)  # It was told to start from the base.
    decided = models.PositiveIntegerField()  # `Project.decided_count` when it was asked for.
    created_at = models.DateTimeField(auto_now_add=True)

    base = models.CharField(max_length=LONGEST_BASE, blank=True)  # Where it or its earliest ancestor started.
    choice = models.CharField(max_length=LONGEST_BASE, blank=True)  # The `base_choice` that led there.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    pretrained = models.PositiveIntegerField(default=0)  # Unlabelled posts that it or an ancestor read.
    # For each project that it or an ancestor learned from: "project" (the id), "name", "clock", and "events", which
    # counts its decisions by the event's name.
    data = models.JSONField(default=list)
    new = models.PositiveIntegerField(default=0)  # Decisions that its parent had not learned.
    replayed = models.PositiveIntegerField(default=0)
    # The items by which it was compared with the serving model. They cannot also certify a model.
    chosen_by = models.ManyToManyField(Item, related_name="chose_models")

    held_out = models.PositiveIntegerField(default=0)
    score = models.FloatField(null=True)
    rival_score = models.FloatField(null=True)  # That of the model that was serving, on the same items.
    int8 = models.BooleanField(default=True)
    device = models.CharField(max_length=10, blank=True)
    seconds = models.FloatField(default=0)

    plan = models.FileField(upload_to="tuned", blank=True, max_length=300)  # These two last only until it is finished.
    checkpoint = models.FileField(upload_to="tuned", blank=True, max_length=300)
    model = models.FileField(upload_to="tuned", blank=True, max_length=300)  # A Hugging Face folder, zipped.
    encoder = models.FileField(upload_to="tuned", blank=True, max_length=300)  # Its export, zipped.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_tuned_model_per_number"),
            models.UniqueConstraint(fields=["project"], condition=Q(serving=True), name="one_tuned_model_serving"),
        ]

    @property
    def source(self) -> str:
        """What `ModelVersion.encoder` calls it."""
        return TUNED + self.name

    @property
    def clocks(self) -> dict[int, int]:
        """By project: it has learned the decisions up to this `Project.clock`."""
        return {part["project"]: part["clock"] for part in self.data}

    @property
    def sources(self) -> list[tuple[str, str, int]]:
        """A project's name, an event's, and how many decisions of theirs it has learned."""
        return [(part["name"], event, count) for part in self.data for event, count in sorted(part["events"].items())]

    @property
    def examples(self) -> int:
        return sum(count for __, __, count in self.sources)

    @property
    def verdict(self) -> str:
        if self.score is None or self.rival_score is None:
            return _("Its held-out decisions gave no score.") if self.held_out else ""
        return _(
            "{score:.3f} against {rival_score:.3f} for the model before it ({measure}, on {held_out:,} held-out "
            "decisions)."
        ).format(
            score=self.score, rival_score=self.rival_score, measure=self.project.kind.tuned_by, held_out=self.held_out
        )
