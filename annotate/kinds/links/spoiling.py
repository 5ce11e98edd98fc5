"""Makes a right link wrong in the way that a ranker gets one wrong, to catch blind accepting."""

from collections.abc import Sequence
from random import Random

from annotate.kinds.base import Answer
from annotate.kinds.links.answers import make_answer


def spoil(answer: Answer, text: str, codes: Sequence[str], random: Random) -> Answer | None:
    return make_answer(answer["mention"], reason="MISSING") if answer["place"] else None
