"""Background work, the workers that do it, and the hints that tell pages of it."""

from django.db import models
from django.utils import timezone

from annotate.models.projects import Project


class Queue(models.TextChoices):
    FAST = "fast"  # What an annotator feels.
    HEAVY = "heavy"


class Job(models.Model):
    """The truth about a piece of work; the broker only rings a bell. Asking again reuses the row."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs", db_index=False)
    name = models.CharField(max_length=40)  # A module of `annotate.tasks`.
    key = models.CharField(max_length=100, blank=True)  # What it works on, where a project has several.
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    again = models.BooleanField(default=False)  # Asked for while it was running.
    attempt = models.PositiveBigIntegerField(default=0)
    crashes = models.PositiveSmallIntegerField(default=0)
    seen_at = models.DateTimeField(default=timezone.now)  # When it was last rung for, or its worker last beat.
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    activity = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)  # Stays until a run succeeds.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "key"], name="one_job_per_key")]


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()


class Change(models.Model):
    """Written with the change that it tells of, by any process, and relayed by each web process."""

    class Topic(models.TextChoices):
        PROGRESS = "progress"
        MODEL = "model"
        HELD = "held"  # An item in someone's hands has been given its first suggestion.
        JOB = "job"
        SETTINGS = "settings"
        MEMBERS = "members"

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    topic = models.CharField(max_length=10, choices=Topic)
    created_at = models.DateTimeField(default=timezone.now)
