"""Makes suggestions for gold questions, right or wrong, that look like the ranker's."""

from collections.abc import Sequence
from random import Random
from typing import cast

from annotate.kinds.base import Answer, Subject
from annotate.kinds.links.answers import make_answer
from annotate.kinds.links.comparison import compare
from annotate.kinds.mentions.spans import Span
from learning.links.place import Place, right_place

_PLAUSIBLE = 2  # Further down, a search's results seldom share the name.


def disguise(answer: Answer, subject: Subject) -> Answer:
    """Where the key has no place, it abstains."""
    return make_answer(cast(Span, subject), answer["place"])


def spoil(answer: Answer, text: str, codes: Sequence[str], random: Random, options: Sequence[Place]) -> Answer | None:
    """A namesake elsewhere. Places in or beside the right one are left alone: careful people differ on those."""
    rivals = [make_answer(answer["mention"], place) for place in options]
    wrong = [
        rival
        for rival in rivals
        if not answer["place"] or not (compare(rival, answer).score or right_place(rival["place"], answer["place"]))
    ]
    return random.choice(wrong[:_PLAUSIBLE]) if wrong else None
