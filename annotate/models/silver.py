"""Silver: a model's answers, kept apart from decisions so that nothing takes them for gold."""

from django.db import models

from annotate.models.items import Item
from annotate.models.versions import ModelVersion


class Silver(models.Model):
    """Void where its item has a decision."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="silver")
    answer = models.JSONField()
    confidence = models.FloatField()
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, related_name="+", db_index=False)
