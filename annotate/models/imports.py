"""Each file that was brought into a project, and the report on it."""

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext_lazy

from annotate.models.posts import Event
from annotate.models.projects import Project


class Import(models.Model):
    class State(models.TextChoices):
        UPLOADED = "uploaded", gettext_lazy("Not yet confirmed")
        RUNNING = "running", gettext_lazy("Importing")
        DONE = "done", gettext_lazy("Done")
        FAILED = "failed", gettext_lazy("Failed")
        CANCELLED = "cancelled", gettext_lazy("Cancelled")
        UNDOING = "undoing", gettext_lazy("Undoing")
        UNDONE = "undone", gettext_lazy("Undone")

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # None for a command.
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads", blank=True)  # Only an upload has one, and only until it is imported.
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADED)
    error = models.TextField(blank=True)

    event_name = models.CharField(max_length=200, blank=True)  # As it was asked for.
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="+")  # None until it is confirmed.
    brought_event = models.BooleanField(default=False)  # The project did not have it before.
    posts_only = models.BooleanField(default=False)
    encoding = models.CharField(max_length=40, blank=True)
    date_order = models.CharField(max_length=3, blank=True)
    label_column = models.TextField(blank=True, default="")
    columns = models.JSONField(default=dict)  # As in `formats.source.Options`.
    plain_text = models.BooleanField(default=False)
    # Of a command's file and choices, by which the same command finds the import that it left unfinished.
    signature = models.CharField(max_length=64, blank=True, default="")
    format = models.CharField(max_length=200, blank=True)
    unit = models.CharField(max_length=10, default="line")  # What the places of problems are counted in.

    # Saved with each batch, so that an import whose worker died goes on from `rows`.
    rows = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField(default=0)  # Posts that are new to the project.
    parts = models.PositiveIntegerField(default=0)  # New items, where those are mentions and not posts.
    variants = models.PositiveIntegerField(default=0)
    decisions = models.PositiveIntegerField(default=0)
    annotations = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)
    notes = models.PositiveIntegerField(default=0)
    kept = models.PositiveIntegerField(default=0)  # Items that stayed when it was undone, since they had other labels.

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.RUNNING, self.State.UNDOING)

    @property
    def known(self) -> int:
        """Rows whose post the project already had."""
        return self.rows - self.rejected - self.added


class ImportBatch(models.Model):
    """What one transaction of an import made, for undoing it."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    # Each is a first and a last id. Under the batch's locks nothing else added any to its event or project.
    posts = models.JSONField()
    items = models.JSONField()
    annotations = models.JSONField()
    decided = models.JSONField()  # The ids of the items that it gave an imported decision.


class ImportProblem(models.Model):
    """A row that was rejected, or a note on one that loaded."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    file = models.TextField(blank=True, default="")  # Inside an archive, or the sheet of a workbook.
    line = models.PositiveIntegerField()  # 0 for a note on a whole file.
    rejected = models.BooleanField()
    cause = models.TextField()
    row = models.JSONField(null=True)  # The cells of a rejected row, by column.


class PlaceUpload(models.Model):
    """A file of places that a lead gave the Places page, and the report on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="place_uploads")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=255)  # Also that of the source which it makes.
    file = models.FileField(upload_to="uploads", blank=True)  # Only until it is loaded.
    encoding = models.CharField(max_length=40, blank=True)
    report = models.JSONField(null=True)  # An `actions.gazetteer.Loading`.
    error = models.TextField(blank=True)

    @property
    def ended(self) -> bool:
        return self.report is not None or bool(self.error)
