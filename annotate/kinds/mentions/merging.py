"""Settles several mentions answers into one."""

from annotate.kinds.base import Ballot, Merged


def merge(ballot: Ballot) -> Merged:
    return Merged(None, ["The answers differ."])
