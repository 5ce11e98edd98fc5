"""What is kept of an erased author: keyed digests, by which a later import is checked."""

from django.contrib.auth.models import User
from django.db import models

from annotate.models.posts import Event


class Erasure(models.Model):
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # None for a command.
    made_at = models.DateTimeField(auto_now_add=True)
    events = models.ManyToManyField(Event, related_name="+")
    # Unless it was kept to these events, it also holds for new ones: in any project that its maker leads,
    onward = models.BooleanField(default=False)
    everywhere = models.BooleanField(default=False)  # or in any at all, if they run the server.


class Erased(models.Model):
    erasure = models.ForeignKey(Erasure, models.CASCADE, related_name="digests")
    digest = models.BigIntegerField(db_index=True)  # See `annotate.digests`.
