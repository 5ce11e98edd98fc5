"""What an answer about an author holds, and which ones are refused."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from random import Random

from annotate.errors import Refused
from annotate.kinds.base import Answer
from annotate.kinds.choices import Choice
from annotate.retelling import retold
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.evacuation.timeline import EVACUATED, SHELTERED

CHOICE = Choice("label")
CONFIDENCES = {1: gettext_lazy("A guess"), 2: gettext_lazy("Likely"), 3: gettext_lazy("Sure")}
SURE = 3
MAX_EVIDENCE = 200
_YEARS = range(1970, 3000)


def make_answer(label: str) -> Answer:
    """A bare label, as a file gives it. It does not say how sure anyone was."""
    return {"label": label, "confidence": None, "left": None, "returned": None, "evidence": [], "home": None}


def tidy(answer: Answer) -> Answer:
    """Without a suggestion's reason."""
    return {name: answer.get(name, missing) for name, missing in make_answer("").items()}


def validate(answer: object, text: str, codes: Collection[str]) -> Answer:
    if not isinstance(answer, dict) or not isinstance(answer.get("label"), str) or answer["label"] not in codes:
        raise Refused(_("An answer has a “label”, which is one of: {codes}.").format(codes=", ".join(codes)))
    confidence = answer.get("confidence")
    if confidence is not None and (type(confidence) is not int or confidence not in CONFIDENCES):
        raise Refused(_("Confidence is 1, 2 or 3."))
    left, returned = (_time(answer.get(name), name) for name in ("left", "returned"))
    if (left or returned) and answer["label"] != EVACUATED:
        raise Refused(_("Only an author who evacuated has a time of leaving or returning."))
    if left and returned and returned < left:
        raise Refused(_("They cannot have returned before they left."))
    return {
        "label": answer["label"],
        "confidence": confidence,
        "left": left and left.isoformat(),
        "returned": returned and returned.isoformat(),
        "evidence": _evidence(answer.get("evidence", [])),
        "home": _home(answer.get("home")),
    }


def confidence_of(answer: Answer) -> int:
    """An answer that does not say counts as a guess."""
    return int(answer.get("confidence") or 1)


def spoil(answer: Answer, text: str, codes: Sequence[str], random: Random, options: object = ()) -> Answer:
    """The opposite behaviour. Careful people differ on what is unclear, so that would be an unfair trap."""
    return make_answer(random.choice([code for code in (EVACUATED, SHELTERED) if code != answer["label"]]))


def _time(given: object, name: str) -> datetime | None:
    if given is None:
        return None
    refusal = Refused(
        _("“{name}” is a time with its offset, such as 2012-10-29T08:00:00-04:00, or null.").format(name=name)
    )
    try:
        time = datetime.fromisoformat(str(given))
    except ValueError:
        raise refusal from None
    if time.tzinfo is None or time.year not in _YEARS:
        raise refusal
    return time.astimezone(UTC).replace(microsecond=0)


def _evidence(given: object) -> list[int]:
    if not isinstance(given, list) or len(given) > MAX_EVIDENCE or not all(type(key) is int for key in given):
        raise Refused(_("“evidence” is a list of at most {most} keys of the author's posts.").format(most=MAX_EVIDENCE))
    return sorted(set(given))


def _home(given: object) -> list[float] | None:
    if given is None:
        return None
    numbers = isinstance(given, list) and len(given) == 2 and all(type(each) in (int, float) for each in given)
    if not (isinstance(given, list) and numbers and abs(given[0]) <= 90 and abs(given[1]) <= 180 and any(given)):
        raise Refused(_("“home” is a latitude and a longitude, other than (0, 0), or null."))
    return [round(float(degrees), 6) for degrees in given]


def retell(suggestion: Answer) -> Answer:
    return suggestion | {"reason": retold(suggestion["reason"])} if suggestion.get("reason") else suggestion
