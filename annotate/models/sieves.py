"""Which posts a project is given: those that another project's labels let through."""

from django.db import models

from annotate.models.projects import Project


class Sieve(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="sieve")
    source = models.ForeignKey(Project, models.CASCADE, related_name="sieves")
    codes = models.JSONField(default=list)  # The source's labels that are wanted. Empty if it gives a score instead.
    threshold = models.FloatField(default=0.5)  # The least `Kind.strength` that passes.
    by_model = models.BooleanField(default=True)  # An undecided post passes on its suggestion.
    # If above 0, `by_model` comes on by itself once the source's model has learned this many of its labels.
    awaited = models.PositiveIntegerField(default=0)

    # How far `project` has followed. They change only under its lock.
    clock = models.PositiveBigIntegerField(default=0)  # The source's.
    source_item = models.PositiveBigIntegerField(default=0)  # The id of the last of the source's items that was read.
    own_item = models.PositiveBigIntegerField(default=0)  # The same of its own, which an import may have brought.


class Crossing(models.Model):
    """Posts that crossed a sieve's threshold with no decision to show for it, until its project has followed."""

    sieve = models.ForeignKey(Sieve, models.CASCADE, related_name="crossings")
    posts = models.JSONField()  # Their ids.
