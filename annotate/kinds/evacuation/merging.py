"""Settles several answers about an author. Only the label is voted on."""

from annotate.kinds.base import Ballot, Merged
from annotate.kinds.evacuation.answers import CHOICE, MAX_EVIDENCE


def merge(ballot: Ballot) -> Merged:
    """As sure as the least sure of the winners, with all their evidence. Times and home are the most trusted given."""
    voted = CHOICE.merge(ballot)
    if voted.answer is None:
        return voted
    answers = [opinion.answer for opinion in sorted(ballot.opinions, key=lambda opinion: -opinion.trust)]
    side = [answer for answer in answers if answer["label"] == voted.answer["label"]]
    # Both times come from one person, or a return could precede a departure.
    timed = max(side, key=lambda answer: bool(answer["left"]) + bool(answer["returned"]))
    joined = {
        **timed,
        "confidence": min((answer["confidence"] for answer in side if answer["confidence"]), default=None),
        "evidence": sorted({key for answer in side for key in answer["evidence"]})[:MAX_EVIDENCE],
        "home": next((answer["home"] for answer in side if answer["home"]), None),
    }
    return Merged(joined, voted.reasons)
