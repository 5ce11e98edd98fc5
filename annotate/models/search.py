"""The index by which a search passes over the posts that cannot hold its words."""

from django.db import models


class Signatures(models.Model):
    """One bit of the signature of every post in a block of ids. A block has all of its rows or none.

    They are made from the posts by `actions.indexing`, so no backup holds them.
    """

    block = models.PositiveIntegerField()
    bit = models.PositiveSmallIntegerField()
    posts = models.BinaryField()  # A bit for each id in the block.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["block", "bit"], name="one_row_per_bit")]
