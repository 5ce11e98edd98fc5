"""A link as the fields of an IDRISI-D mention, and back.

Whatever a file says in a way that would not be written again is kept in the answer's "published", so it all comes back.
"""

from collections.abc import Mapping
from typing import Any

from annotate.errors import Refused
from annotate.formats import place_fields
from annotate.formats.fields import check_storable
from annotate.kinds.base import Answer
from annotate.kinds.links.answers import FEATURES, JUDGEMENTS, REASONS, make_answer
from annotate.kinds.mentions.spans import Span
from annotate.wording import gettext as _

# These are always written from the answer, which a ruling may since have changed.
_NEVER_KEPT = {"text", "type", "start_offset", "end_offset", "startIdx", "endIdx", "place", "place_details", "credit"}
_JUDGEMENTS = {word.casefold(): word for word in JUDGEMENTS}
_IS_THE_MENTION = "lm"  # IDRISI-D's mark for a hashtag that is the mention itself, and so was not judged.
_CONFIDENCES = {"1": 1, "2": 2, "3": 3}
_UNSTATED_CONFIDENCE = 2
_LONGEST_KEYWORD = 500


def link_fields(answer: Answer | None) -> dict[str, Any]:
    """With no answer, or a model's abstention, there is only a null place."""
    if answer is None or not (answer["place"] or answer.get("reason")):
        return {"place": None}
    place, published = answer["place"], answer.get("published", {})
    fields = {
        "keyword": answer.get("keyword", ""),
        **place_fields.osm_links(place),
        "confidence": answer.get("confidence"),
        "features": {name: answer.get("features", {}).get(name) for name in FEATURES},
        "osm_json": place and place_fields.osm_json(place),
        "place": place and place_fields.brief(place),
    }
    if place is None:
        fields["reason"] = answer["reason"]
    else:
        if "osm_json" not in published or place["source"] != "imported":
            fields["place_details"] = place_fields.details(place)
        fields["credit"] = place_fields.CREDIT
    return fields | published


def read_link(fields: Mapping[str, Any], mention: Span, notes: list[str]) -> Answer | None:
    """None for a mention that is not linked. Refuses a link that cannot be used."""
    check_storable([dict(fields)])
    place = place_fields.read_place(fields, mention["type"])
    reason = None if place else str(fields.get("reason") or "").strip().upper()
    if not place and not reason:
        return None
    if reason and reason not in REASONS:
        raise Refused(
            _("Its reason “{reason}” is none of {reasons}.").format(reason=fields["reason"], reasons=", ".join(REASONS))
        )
    confidence = _CONFIDENCES.get(str(fields.get("confidence")).strip().removesuffix(".0"))
    if confidence is None and fields.get("confidence") is not None:
        notes.append(
            _("The confidence of “{text}” is not 1, 2 or 3, so it counts as {unstated_confidence}.").format(
                text=mention["text"], unstated_confidence=_UNSTATED_CONFIDENCE
            )
        )
    answer = make_answer(
        mention,
        place,
        reason,
        confidence=confidence or _UNSTATED_CONFIDENCE,
        features=_features(fields.get("features"), mention, notes),
        keyword=str(fields.get("keyword") or "")[:_LONGEST_KEYWORD],
    )
    written = link_fields(answer)
    answer["published"] = {
        name: value
        for name, value in {"confidence": None, **fields}.items()
        if name not in _NEVER_KEPT and (name not in written or written[name] != value)
    }
    return answer


def _features(given: object, mention: Span, notes: list[str]) -> dict[str, str]:
    named = {name.casefold(): value for name, value in given.items()} if isinstance(given, dict) else {}
    said = {name: str(named[name]).strip().casefold() for name in FEATURES if named.get(name) not in (None, "")}
    unread = [name for name, word in said.items() if word not in _JUDGEMENTS and word != _IS_THE_MENTION]
    if unread or (given and not named):
        features = ", ".join(unread) or "features"
        notes.append(
            _("The judgement of {features} for “{text}” is not Yes, No or None, so it is not counted.").format(
                features=features, text=mention["text"]
            )
        )
    return {name: _JUDGEMENTS[word] for name, word in said.items() if word in _JUDGEMENTS}
