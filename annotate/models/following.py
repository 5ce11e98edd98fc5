"""How far a project has followed another's links."""

from django.db import models

from annotate.models.projects import Project


class FollowedLinks(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey(Project, models.CASCADE, related_name="+")
    until = models.PositiveBigIntegerField(default=0)  # The source's `clock`.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source"], name="one_following_per_source")]
