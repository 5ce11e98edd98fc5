"""Running counts, so that the dashboard and the merge rules read a few rows however many answers there are."""

import hashlib

from django.db import models

from annotate.models.items import Item
from annotate.models.projects import Project


class Facet(models.TextChoices):
    """A way to slice a project. A *scope* is one slice: the facet, then its keys, joined by colons."""

    ALL = "all"
    EVENT = "event"  # By the event's id.
    DAY = "day"  # By the UTC date of an item's last answer.
    PERSON = "person"  # By member id: that person against everyone else.
    PAIR = "pair"  # By two member ids, the lower first.
    SIGHT = "sight"  # "blind" or "suggested".
    CELL = "cell"  # By two label codes in order, the first empty for "not marked".
    NAME = "name"  # See `name_scope`.
    AUDIT = "audit"  # The model against decisions.
    PACE = "pace"  # By the UTC date on which answers were given.
    EFFORT = "effort"  # Answers to items: "all" by member, and those to "open" and to "closed" items.

    def scope(self, *keys: object) -> str:
        return ":".join([self.value, *map(str, keys)])


def name_scope(event_id: int, name: str) -> str:
    """By a digest, because a name can be longer than an index allows."""
    return Facet.NAME.scope(event_id, hashlib.blake2b(name.encode(), digest_size=10).hexdigest())


class Counted(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    scope = models.CharField(max_length=200)
    counts = models.JSONField(default=dict)  # Whole numbers, by block and then by key.
    concern = models.FloatField(default=0)  # Lists show the highest first. For an item or a name, 0 is no dispute.

    class Meta:
        abstract = True


class Tally(Counted):
    """The sum of a scope's contributions."""

    facet = models.CharField(max_length=10, choices=Facet)
    items = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "scope"], name="one_tally_per_scope")]
        indexes = [models.Index(fields=["project", "facet", "-concern", "scope"], name="tally_concerns")]

    @property
    def keys(self) -> list[str]:
        return self.scope.split(":")[1:]


class Contribution(Counted):
    """What one item adds to one tally: kept to take it back exactly, and to list the items behind a figure."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="contributions", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "scope"], name="one_contribution_per_scope")]
        indexes = [models.Index(fields=["project", "scope", "-concern", "item"], name="contribution_concerns")]
