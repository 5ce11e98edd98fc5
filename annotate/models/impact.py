"""Impact assessment: its settings, each post's sentiment, and the counts that pages read."""

from django.db import models

from annotate.models.posts import Event, Post
from annotate.models.projects import Project


class ImpactSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    lexicons = models.JSONField(default=dict)  # By language, those that a lead has edited: terms by list.
    sentiment_model = models.CharField(max_length=500, blank=True)  # Empty for the language's default.


class Sentiment(models.Model):
    post = models.ForeignKey(Post, models.CASCADE, related_name="sentiments", db_index=False)
    model = models.CharField(max_length=500)
    positive = models.FloatField()  # The chance that it is positive rather than negative.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "model"], name="one_sentiment_per_model")]


class ImpactCount(models.Model):
    """A large event's posts, counted by the hour. It holds numbers and item ids, and no text."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="impact_counts", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=32)  # Of all that the counts depend on.
    origin = models.DateTimeField(null=True)  # When hour 0 starts.
    hours = models.JSONField(default=dict)  # See `queries.impact.counting`.
    counted_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "event"], name="one_impact_count")]
