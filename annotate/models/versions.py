"""The record of each model that has served a project."""

from django.db import models

from annotate.models.projects import Project

TUNED = "tuned:"  # Before a `TunedModel`'s name, where that is the encoder.


class ModelVersion(models.Model):
    """The one with the highest number is serving."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    encoder = models.CharField(max_length=500)
    examples = models.PositiveIntegerField()  # Labelled items that it learned from; 0 for the pretrained model.
    clock = models.PositiveBigIntegerField()  # It has learned every label up to this `Project.clock`.
    answer_count = models.PositiveIntegerField()  # `Project.answer_count` when it was fitted.
    seconds = models.FloatField(default=0)
    file = models.FileField(upload_to="models", blank=True, max_length=300)  # Only recent versions keep theirs.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_version_per_number")]
        get_latest_by = "number"
