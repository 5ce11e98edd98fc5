"""The shape of a links answer. docs/reference/links.md describes each field."""

from collections.abc import Collection
from typing import Any

from annotate.errors import Refused
from annotate.kinds.base import Answer
from annotate.kinds.links.places import check_place, is_text
from annotate.kinds.mentions import spans
from annotate.kinds.mentions.spans import Span, check_span
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy
from learning.links.place import Place

REASONS = {
    "DESC": gettext_lazy("A description"),
    "PER": gettext_lazy("A person"),
    "ORG": gettext_lazy("An organisation"),
    "NATION": gettext_lazy("A nationality"),
    "AMBIG": gettext_lazy("No defined place"),
    "MISSING": gettext_lazy("Not on the map"),
    "ERROR": gettext_lazy("Marked in error"),
    "MULTIPLE": gettext_lazy("Several places"),
}
FEATURES = ("event", "hashtags", "urls", "replies", "other_lms", "entities")
JUDGEMENTS = ("Yes", "No", "None")
CERTAIN = 3
MAX_EXCEPTIONS = 1000


def make_answer(mention: Span, place: Place | None = None, reason: str | None = None, **given: Any) -> Answer:
    """An answer with every field, of which `given` holds any that should not have their default."""
    plain = {"confidence": CERTAIN, "features": {}, "keyword": "", "added": [], "share": None}
    return {"mention": mention, "place": place, "reason": reason, **plain, **given}


def validate(answer: object, text: str, codes: Collection[str]) -> Answer:
    if not isinstance(answer, dict) or "mention" not in answer:
        raise Refused(_('An answer is an object with a "mention", and a "place" or a "reason".'))
    mention = check_span(answer["mention"], text, codes)
    place, reason = answer.get("place"), answer.get("reason")
    if (place is None) == (reason is None):
        raise Refused(_("Give either a place or the reason why there is none."))
    if reason is not None and reason not in tuple(REASONS):
        raise Refused(
            _("Unknown reason {reason!r}. Choose from: {reasons}.").format(reason=reason, reasons=", ".join(REASONS))
        )
    confidence, keyword = answer.get("confidence", CERTAIN), answer.get("keyword", "")
    if type(confidence) is not int or not 1 <= confidence <= CERTAIN:
        raise Refused(_("Confidence is 1, 2 or 3."))
    if not is_text(keyword, 500):
        raise Refused(_("The keyword is text of at most 500 characters."))
    return make_answer(
        mention,
        None if place is None else check_place(place),
        reason,
        confidence=confidence,
        features=_features(answer.get("features", {})),
        keyword=keyword.strip(),
        added=_added(answer.get("added", []), mention, text, codes),
        share=_share(answer.get("share")),
    )


def requote(answer: Answer, text: str) -> Answer:
    mention, *added = spans.requote({"spans": [answer["mention"], *answer.get("added", [])]}, text)["spans"]
    return {**answer, "mention": mention, "added": added}


def tidy(answer: Answer) -> Answer:
    return make_answer(**{name: value for name, value in answer.items() if name != "published"})


def for_file(answer: Answer, chance: float) -> Answer:
    """A confidence of 1 to 3 is a person's, so the model gives its probability under another name."""
    return answer | {"confidence": None, "published": {"probability": round(chance, 4)}}


def _features(sent: object) -> dict[str, str]:
    if not isinstance(sent, dict) or any(name not in FEATURES or said not in JUDGEMENTS for name, said in sent.items()):
        raise Refused(
            _("Features give one of {judgements} to any of: {features}.").format(
                judgements=", ".join(JUDGEMENTS), features=", ".join(FEATURES)
            )
        )
    return {name: sent[name] for name in FEATURES if name in sent}


def _added(sent: object, mention: Span, text: str, codes: Collection[str]) -> list[Span]:
    if not isinstance(sent, list):
        raise Refused(_('"added" is a list of spans.'))
    added: list[Span] = spans.validate({"spans": sent}, text, codes)["spans"]
    return [span for span in added if (span["start"], span["end"]) != (mention["start"], mention["end"])]


def _share(sent: object) -> dict[str, list[int]] | None:
    if sent is None:
        return None
    ids = sent.get("except", []) if isinstance(sent, dict) else None
    if not isinstance(ids, list) or not all(type(each) is int and 0 < each < 2**63 for each in ids):
        raise Refused(_('"share" is null, or an object whose "except" lists item ids.'))
    if len(ids) > MAX_EXCEPTIONS:
        raise Refused(_("A shared link has at most {most:,} exceptions.").format(most=MAX_EXCEPTIONS))
    return {"except": sorted(set(ids))}
