"""Each file that was brought into a project, and the report on it."""

from django.contrib.auth.models import User
from django.db import models

from annotate.models.posts import Event
from annotate.models.projects import Project


class Import(models.Model):
    class State(models.TextChoices):
        UPLOADED = "uploaded", "Not yet confirmed"
        RUNNING = "running", "Importing"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # None for a command.
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads", blank=True)  # Only an upload has one, and only until it is imported.
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADED)
    error = models.TextField(blank=True)

    event_name = models.CharField(max_length=200, blank=True)  # As it was asked for.
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="+")  # None until it is confirmed.
    posts_only = models.BooleanField(default=False)
    encoding = models.CharField(max_length=40, blank=True)
    date_order = models.CharField(max_length=3, blank=True)
    format = models.CharField(max_length=40, blank=True)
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

    @property
    def known(self) -> int:
        """Rows whose post the project already had."""
        return self.rows - self.rejected - self.added


class ImportProblem(models.Model):
    """A row that was rejected, or a note on one that loaded."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="problems")
    line = models.PositiveIntegerField()
    rejected = models.BooleanField()
    cause = models.TextField()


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
