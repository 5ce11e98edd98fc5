"""An author's label in a file's column. Any of the author's rows may carry it."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotate.kinds.base import Answer, Label
from annotate.kinds.evacuation.answers import validate
from annotate.kinds.spellings import code_of, is_blank, spelling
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
    times = {name: fields[f"{name}_at"] for name in ("left", "returned") if not is_blank(fields.get(f"{name}_at"))}
    confidence = _CONFIDENCES.get(spelling(str(fields.get("confidence"))))
    return validate({"label": code, "confidence": confidence, **times}, "", [code])
