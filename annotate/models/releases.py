"""Frozen, named exports, and the splits that they share."""

from django.db import models

from annotate.models.projects import Project

LONGEST_NAME = 60
LONGEST_LICENCE = 200
LONGEST_CREDITS = 5000


class Release(models.Model):
    """Its files never change. Only an erasure takes them away."""

    class State(models.TextChoices):
        BUILDING = "building"
        READY = "ready"
        WITHDRAWN = "withdrawn"

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases", db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    state = models.CharField(max_length=10, choices=State, default=State.BUILDING)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)

    seed = models.PositiveIntegerField(default=0)
    silver = models.BooleanField(default=False)
    identified = models.BooleanField(default=False)
    licence = models.CharField(max_length=LONGEST_LICENCE, blank=True)
    credits = models.TextField(max_length=LONGEST_CREDITS, blank=True)

    gold_count = models.PositiveIntegerField(default=0)  # Posts, or authors.
    silver_count = models.PositiveIntegerField(default=0)
    card = models.TextField(blank=True)  # Markdown. It quotes no post.
    checksums = models.JSONField(default=dict)  # SHA-256 of each of the next two that it has, by the field's name.
    archive = models.FileField(upload_to="releases", blank=True, max_length=300)
    ids_only = models.FileField(upload_to="releases", blank=True, max_length=300)  # Authors' releases have none.
    manifest = models.FileField(upload_to="releases", blank=True, max_length=300)  # See `queries.releases.Entry`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_release_per_name")]


class Placement(models.Model):
    """A post's random split, from the first release that held it. It outlives an import that is undone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    post = models.BigIntegerField()  # `digests.of_place`.
    split = models.PositiveSmallIntegerField()  # In `learning.splits.SPLITS`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "post"], name="one_placement_per_post")]
