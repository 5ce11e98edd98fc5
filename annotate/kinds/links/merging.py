"""Settles several links into one."""

from annotate.kinds.base import Ballot, Merged
from annotate.kinds.links.comparison import alike


def merge(ballot: Ballot) -> Merged:
    answers = [opinion.answer for opinion in ballot.opinions]
    largest = max(([other for other in answers if alike(one, other)] for one in answers), key=len)
    if 2 * len(largest) > len(answers):
        return Merged(largest[0], [])
    return Merged(None, ["No answer has a majority."])
