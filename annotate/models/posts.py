"""Events and the posts that they own."""

from django.contrib.auth.models import User
from django.db import models
from django.utils.translation import gettext_lazy


class LightEvents(models.Manager["Event"]):
    """Sites and zones can run to megabytes, so they are fetched only when they are read."""

    def get_queryset(self) -> models.QuerySet["Event"]:
        return super().get_queryset().defer("sites", "zones")


class Event(models.Model):
    class Type(models.TextChoices):
        FLOOD = "flood", gettext_lazy("Flood")
        EARTHQUAKE = "earthquake", gettext_lazy("Earthquake")
        STORM = "storm", gettext_lazy("Storm")
        WILDFIRE = "wildfire", gettext_lazy("Wildfire")
        EXPLOSION = "explosion", gettext_lazy("Explosion")
        EPIDEMIC = "epidemic", gettext_lazy("Epidemic")
        OTHER = "other", gettext_lazy("Other")

    name = models.CharField(max_length=200, unique=True)
    type = models.CharField(max_length=20, choices=Type, default=Type.OTHER)
    onset = models.DateTimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    # Lists of GeoJSON features, each with a "name" among its properties. A site may have a "time" too.
    sites = models.JSONField(default=list, blank=True)  # Where it struck.
    zones = models.JSONField(default=list, blank=True)  # Where people were told to leave.
    synthetic = models.BooleanField(default=False)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    revision = models.CharField(max_length=16, blank=True, default="")  # Drawn afresh at each change, for caches.

    objects = LightEvents()

    class Meta:
        base_manager_name = "objects"
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Post(models.Model):
    """Its text never changes after import, because answers hold offsets into it."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="posts", db_index=False)
    external_id = models.CharField(max_length=200)
    variant = models.PositiveIntegerField(default=0)  # Above 0 when the same id came with other text.
    text = models.TextField()
    folded = models.TextField()  # `folding.fold(text)`, for search.
    posted_at = models.DateTimeField(null=True)
    author = models.CharField(max_length=200, blank=True)
    reply_to = models.CharField(max_length=200, blank=True)  # The `external_id` of the post that it answers.
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    box = models.JSONField(null=True)  # West, south, east and north of its place, for a post with no point.
    extra = models.JSONField(default=dict)  # The file's other fields, as they came.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "external_id", "variant"], name="one_post_per_id")]
        indexes = [
            models.Index(fields=["event", "reply_to"], name="post_replies"),
            models.Index(fields=["event", "author"], name="post_authors"),
        ]
