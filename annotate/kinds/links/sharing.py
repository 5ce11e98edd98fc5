"""Link once: which of a name's other mentions take a link, and what they take."""

from collections.abc import Collection
from typing import cast

from annotate.kinds.base import Answer, Namesake, ShareRule, Subject
from annotate.kinds.links.answers import make_answer
from annotate.kinds.links.comparison import alike
from annotate.kinds.mentions.comparison import name_of
from annotate.kinds.mentions.spans import Span
from learning.links.place import RUNGS


def _exceptions(answer: Answer, subject: Subject) -> Collection[int] | None:
    """A link for "New York", fixed from "York", says nothing about the other mentions of York."""
    fixed, given = (name_of(cast(Span, span)).replace(" ", "") for span in (answer["mention"], subject))
    return answer["share"]["except"] if answer.get("share") and given and fixed == given else None


def _doubtful(source: Namesake, answer: Answer | None, other: Namesake) -> bool:
    types = [source.subject["type"], *([answer["mention"]["type"]] if answer else [])]
    if _rung(other.subject["type"]) not in map(_rung, types):
        return True
    # A model that was wrong about the source is as wrong about the others. Only a third place sets one apart.
    expected = [each for each in (source.suggestion, answer) if each and (each["place"] or each["reason"])]
    suggested = other.suggestion
    return bool(suggested and suggested["place"] and expected and not any(alike(suggested, each) for each in expected))


def _rung(code: str) -> int | str:
    """People give one region as a state and as a province. "Other" is no kind of town, though it ranks with them."""
    return code if code == "OTHR" else RUNGS.get(code, code)


def _copy(answer: Answer, subject: Subject) -> Answer:
    """Usefulness and the keyword are left out, because they are about the post that was read."""
    return make_answer(cast(Span, subject), answer["place"], answer["reason"], confidence=answer["confidence"])


SHARE_RULE = ShareRule(exceptions=_exceptions, doubtful=_doubtful, copy=_copy)
