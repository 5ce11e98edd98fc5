"""What a project keeps for working with Label Studio. No token of a Label Studio is ever stored."""

from django.db import models
from django.utils import timezone

from annotate.models.items import Item
from annotate.models.projects import Project


class StudioLink(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    config = models.TextField(blank=True)  # The labelling config that the project was made from.
    # The Label Studio that it was last pulled from or pushed to, and the project there.
    address = models.CharField(max_length=500, blank=True)
    number = models.PositiveBigIntegerField(null=True)
    backend_digest = models.CharField(max_length=64, blank=True)  # Of the token that opens its model, and no more.


class GivenPrediction(models.Model):
    """A suggestion that a script sent. An item's latest is shown in place of the model's."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="predictions")
    answer = models.JSONField()
    score = models.FloatField(null=True)
    model_version = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class BackendRequest(models.Model):
    """Tasks that a Label Studio wants predictions for. It lasts only while its request waits."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    text_field = models.TextField()
    tasks = models.JSONField()  # The `data` of each.
    answers = models.JSONField(
        default=list
    )  # An answer and its confidence for each task so far; null if it is no post.
    version = models.PositiveIntegerField(default=0)  # The number of the model that answered.
    answered = models.BooleanField(default=False)
    expires_at = models.DateTimeField()
