"""A relevance answer, `{"grade": code}`. A suggestion has a "score" from 0 to 1 besides."""

from collections.abc import Collection, Mapping, Sequence
from random import uniform
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer, Subject
from annotate.kinds.choices import Choice
from annotate.wording import gettext as _
from learning.relevance.grades import DECIMALS, VALUES, score_of
from learning.wording import gettext_noop


class Grade(Choice):
    def with_codes(self, answer: Answer, codes: Sequence[str]) -> Answer:
        return disguise({"grade": codes[0]}, {})


def disguise(answer: Answer, subject: Subject) -> Answer:
    """With a score such as a model gives, whose lack would give a gold question away."""
    return {"grade": answer["grade"], "score": round(0.7 * VALUES[answer["grade"]] + uniform(0.02, 0.28), DECIMALS)}


def validate(answer: object, text: str, codes: Collection[str]) -> Answer:
    grade = answer.get("grade") if isinstance(answer, dict) else None
    if not isinstance(grade, str) or grade not in codes:
        raise Refused(
            _('An answer is an object with a "grade", which is one of: {codes}.').format(codes=", ".join(codes))
        )
    return {"grade": grade}


def tidy(answer: Answer) -> Answer:
    return {"grade": answer["grade"]}


def strength(answer: Answer, options: Sequence[Mapping[str, Any]] | None, codes: Collection[str]) -> float:
    """The grades have an order, so the score says it all, whichever are wanted."""
    return score_of(answer)


def details(answer: Answer, names: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(_("Score"), f"{answer['score']:.2f}")] if "score" in answer else []


def contrast(first: Answer, second: Answer) -> str:
    apart = abs(VALUES[first["grade"]] - VALUES[second["grade"]])
    return (
        gettext_noop("They are at opposite ends of the scale.")
        if apart == 1
        else gettext_noop("They are one grade apart.")
    )
