"""Grades as a file's cells: by name, or as numbers on the scale that their whole column shows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import isfinite
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer, Label
from annotate.kinds.spellings import code_of, is_blank
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.relevance.grades import NOT_RELATED, RELATED, RELEVANT, nearest_grade, score_of

# Ours, Hanny et al.'s, CrisisLex's, and most files'. A bare "score" is Reddit's votes.
LABEL_COLUMNS = ("grade", "label_score", "Informativeness", "relevance", "label", "labels")
_ALIASES = {
    "Related and informative": (RELEVANT,),
    "Related - but not informative": (RELATED,),
    "Related and relevant": (RELEVANT,),
    "Related but not relevant": (RELATED,),
    # A column of two values runs from end to end, as one of 0 and 1 does.
    **dict.fromkeys(["Not related", "unrelated", "not relevant", "irrelevant", "false", "no"], (NOT_RELATED,)),
    **dict.fromkeys(["true", "yes"], (RELEVANT,)),
}
_WHOLE_SCALES = ((0, 2), (1, 3), (1, 5))
_WORDS_ENOUGH = 100  # To see that a column has names, without reading the file twice.
_SCALES = gettext_lazy("Give scores from 0 to 1, or whole numbers that run from 0 to 2, 1 to 3 or 1 to 5.")

Scale = tuple[float, float] | None


def from_cell(
    value: object, fields: Mapping[str, Any], labels: Sequence[Label], scale: Scale = (0, 1)
) -> Answer | None:
    if (number := _number(value)) is None:
        code = code_of(value, labels, _ALIASES)
        return {"grade": code} if code else None
    if scale is None or not scale[0] <= number <= scale[1]:
        raise Refused(
            _("The scale of “{value}” cannot be told from its column. {advice}").format(value=value, advice=_SCALES)
        )
    return {"grade": nearest_grade((number - scale[0]) / (scale[1] - scale[0]))}


def from_column(values: Iterable[object]) -> Callable[[Any, Mapping[str, Any], Sequence[Label]], Answer | None]:
    """A 1 is the top grade on one scale, the middle on another and the lowest on a third."""
    numbers: set[float] = set()
    words = 0
    for value in values:
        if (number := _number(value)) is not None:
            numbers.add(number)
        elif not numbers and (words := words + (not is_blank(value))) > _WORDS_ENOUGH:
            break
    ends = min(numbers, default=0), max(numbers, default=0)
    if ends[0] >= 0 and ends[1] <= 1:
        return from_cell
    whole = ends in _WHOLE_SCALES and all(number.is_integer() for number in numbers)
    return partial(from_cell, scale=ends if whole else None)


def cells(answer: Answer | None) -> dict[str, Any]:
    return {"grade": answer and answer["grade"], "score": answer and score_of(answer)}


def _number(value: object) -> float | None:
    with suppress(ValueError):
        if not is_blank(value) and isfinite(number := float(str(value).replace(",", "."))):
            return number
    return None
