"""What the whole installation shares in asking an online geocoder, whichever process or machine asks."""

from django.db import models


class OnlineTurn(models.Model):
    """Has one row. Whoever moves `free_at` from the past into the future may send a request."""

    free_at = models.DateTimeField()


class OnlineReply(models.Model):
    key = models.CharField(max_length=64, primary_key=True)  # A digest, so that the words themselves are not kept.
    places = models.JSONField()
    expires_at = models.DateTimeField(db_index=True)
