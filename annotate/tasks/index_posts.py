"""Brings the search index up to date."""

from django.utils.translation import gettext as _

from annotate.actions.indexing import sign, unsigned_blocks
from annotate.jobs.running import Attempt

_BLOCKS_A_RUN = 30  # About a second, after which the queue's other jobs have their turn.


def run(attempt: Attempt) -> None:
    blocks = unsigned_blocks()
    attempt.report(_("Indexing posts for search"))
    if sum(map(sign, blocks[:_BLOCKS_A_RUN])) < len(blocks):
        attempt.run_again()
