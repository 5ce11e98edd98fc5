"""An author's label in a file's column. Any of the author's rows may carry it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer, Label
from annotate.kinds.evacuation.answers import make_answer, validate
from annotate.kinds.spellings import code_of, spelling
from learning.evacuation.timeline import EVACUATED, SHELTERED, UNCLEAR

LABEL_COLUMNS = ("label", "evacuation", "behaviour", "behavior")
_ALIASES = {
    **dict.fromkeys(["evacuation", "evacuate", "evac"], (EVACUATED,)),
    **dict.fromkeys(["shelter", "shelter in place", "sheltering in place", "sheltered in place", "sip"], (SHELTERED,)),
    **dict.fromkeys(["unknown", "unsure"], (UNCLEAR,)),
}
_CONFIDENCES = {"1": 1, "2": 2, "3": 3}


def from_cell(value: Any, fields: Mapping[str, Any], labels: Sequence[Label]) -> Answer | None:
    """With the confidence and the times, where they stand beside the label as an identified export writes them."""
    code = code_of(value, labels, _ALIASES)
    if code is None:
        return None
    answer = make_answer(code) | {"confidence": _CONFIDENCES.get(spelling(str(fields.get("confidence"))))}
    # Columns of these names may mean something else, which is no reason to lose the label.
    with suppress(Refused):
        return validate(answer | {name: fields.get(name) or None for name in ("left", "returned")}, "", [code])
    return answer
