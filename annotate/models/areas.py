"""Where a project's model takes each event to be."""

from django.db import models

from annotate.models.posts import Event
from annotate.models.projects import Project


class EventArea(models.Model):
    """Inferred from the project's mentions and links, so another project of the event has its own."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="areas", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    box = models.JSONField()  # West, south, east, north.
    centres = models.JSONField()  # Up to three of [latitude, longitude], the surest first.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "event"], name="one_area_per_event")]
