"""What a person last asked "Why?" about."""

from django.db import models

from annotate.models.items import Item
from annotate.models.people import Member


class Explanation(models.Model):
    """Nobody is given another's: one that came at once would tell that the item is a gold question."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    suggestion = models.JSONField()  # As it was shown, even if it was made wrong on purpose.
    result = models.JSONField(null=True)  # A `learning.categories.explanation.Explanation`, once a worker has made it.
