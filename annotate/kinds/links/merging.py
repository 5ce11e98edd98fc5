"""Settles several links into one, by the rules in docs/reference/links.md."""

from collections.abc import Sequence

from annotate.kinds.base import Answer, Ballot, Merged
from annotate.kinds.links.comparison import alike, contrast
from annotate.kinds.mentions.spans import tidy
from learning.wording import gettext_noop


def merge(ballot: Ballot) -> Merged:
    answers = [opinion.answer for opinion in sorted(ballot.opinions, key=lambda opinion: -opinion.trust)]
    side = max(([other for other in answers if alike(one, other)] for one in answers), key=len)
    if len(side) == len(answers):
        entries = {answer["place"]["id"] for answer in side if answer["place"]}
        return Merged(_joined(side), [gettext_noop("They chose different entries for one place.")] * (len(entries) > 1))
    if ballot.rule != "idrisi" and 2 * len(side) > len(answers):
        return Merged(
            _joined(side),
            [gettext_noop("{count} of {total} gave this answer.").format(count=len(side), total=len(answers))],
        )
    dissent = next(answer for answer in answers if answer not in side)
    return Merged(None, [gettext_noop("The answers differ. {why}").format(why=contrast(side[0], dissent))])


def _joined(side: Sequence[Answer]) -> Answer:
    """The most trusted answer, as sure as the least sure, and shared only as far as everyone shared it."""
    mentions = [answer["mention"] for answer in side]
    shares = [answer["share"] for answer in side]
    return {
        **side[0],
        "mention": max(mentions, key=mentions.count),
        "confidence": min(answer["confidence"] for answer in side),
        "added": tidy({"spans": [span for answer in side for span in answer["added"]]})["spans"],
        "share": {"except": sorted({pk for share in shares for pk in share["except"]})} if all(shares) else None,
    }
