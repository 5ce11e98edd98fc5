"""A label as a whole suggestion, with its reason in words."""

from collections.abc import Sequence
from datetime import UTC, datetime

from learning.evacuation.rule import Verdict
from learning.evacuation.timeline import EVACUATED, SHELTERED, UNCLEAR
from learning.protocol import Answer
from learning.wording import gettext_noop

_LIKELY, _SURE = 0.6, 0.8
_OTHERWISE = {
    EVACUATED: gettext_noop("{why}. Even so, the posts are most like those of authors labelled as evacuated"),
    SHELTERED: gettext_noop("{why}. Even so, the posts are most like those of authors labelled as sheltering"),
    UNCLEAR: gettext_noop("{why}. Even so, the posts are most like those of authors labelled as unclear"),
}


def suggest(verdict: Verdict, label: str, chance: float, evidence: Sequence[int] = ()) -> Answer:
    """The reason always gives the movement, also where the label goes against it. It never quotes a post."""
    agreed, timed = label == verdict.label, label == EVACUATED
    return {
        "label": label,
        "confidence": 1 + (chance >= _LIKELY) + (chance >= _SURE),
        "left": _iso(verdict.left) if timed else None,
        "returned": _iso(verdict.returned) if timed else None,
        "evidence": sorted({*(verdict.evidence if agreed else ()), *evidence}),
        "home": None,
        "reason": verdict.reason if agreed else _OTHERWISE[label].format(why=verdict.reason),
    }


def _iso(time: float | None) -> str | None:
    return None if time is None else datetime.fromtimestamp(int(time), UTC).isoformat()
