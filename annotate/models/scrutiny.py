"""Decisions that may be wrong, and how well a model did on decisions that it had not learned."""

from django.db import models

from annotate.models.items import Item
from annotate.models.projects import Project


class Suspect(models.Model):
    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="suspect")
    answer = models.JSONField()  # The decision that is doubted. The doubt says nothing of any other.
    proposal = models.JSONField(null=True)  # The model's answer, if that differs.
    strength = models.FloatField()
    reasons = models.JSONField()  # Each is a `Doubt.wording`, which holds offsets and none of the post's words.
    reviewed = models.BooleanField(default=False)  # It has been adjudicated since.


class Evaluation(models.Model):
    """With no events, it is of the serving model on the audit."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="evaluations")
    train = models.JSONField(default=list)  # Events' names.
    test = models.JSONField(default=list)
    deep = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    model_number = models.PositiveIntegerField(default=0)  # Of the serving model; 0 if it was pretrained only.
    learned = models.PositiveIntegerField(default=0)
    left_out = models.PositiveIntegerField(default=0)
    sheet = models.JSONField(null=True)  # A `queries.score_sheet.Sheet`. None until it is finished.


class MarkedAnswer(models.Model):
    """One of the examples behind an evaluation's figures."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="examples")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    predicted = models.JSONField()
    expected = models.JSONField()
    right = models.BooleanField()
    tags = models.TextField()  # The figures that it counts in. See `queries.score_sheet.tag`.
