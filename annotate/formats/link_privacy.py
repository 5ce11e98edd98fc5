"""Takes out of a link what could identify a person: what its annotator typed, and where exactly a pin stands."""

from collections.abc import Callable

from annotate.formats.records import Part
from annotate.kinds.base import Answer
from annotate.kinds.links.places import PIN, check_place
from annotate.privacy import masker
from learning.links.place import Place

DECIMALS = 2  # About a kilometre, as for coordinates in a post's text.
_IMPERSONAL = {"confidence", "features", "propagated", "approximate"}
_FROM_OSM = {"osm_url", "nominatim_url", "osm_json"}


def concealed(part: Part, text: str, masked: str) -> Part:
    """The part as it may stand beside `masked`, the masked form of its post's `text`."""
    scrub = masker(text if masked != text else "")

    def requote(span: Answer) -> Answer:
        return span | {"text": masked[span["start"] : span["end"]] if part.placed else scrub(span["text"])}

    if part.answer is None:
        return part._replace(subject=requote(part.subject))
    place = part.answer["place"]
    kept = _IMPERSONAL | _FROM_OSM if place and place["osm_id"] else _IMPERSONAL
    published = {name: value for name, value in part.answer.get("published", {}).items() if name in kept}
    if place and place["source"] in (PIN, "own"):
        place = _scrubbed(place, scrub)
    if place and place["source"] == PIN:
        place, published["approximate"] = _blurred(place), True
    keyword = scrub(part.answer.get("keyword", ""))
    changes = {"mention": requote(part.answer["mention"]), "place": place, "keyword": keyword, "published": published}
    return part._replace(subject=requote(part.subject), answer=part.answer | changes)


def _scrubbed(place: Place, scrub: Callable[[str], str]) -> Place:
    parts = {level: scrub(name) for level, name in place["parts"].items()}
    return place | {"name": scrub(place["name"]), "address": scrub(place["address"]), "parts": parts}


def _blurred(pin: Place) -> Place:
    """A pin may mark the home of someone who called for help. Checking it anew gives it an id that tells no more."""
    return check_place(pin | {"lat": round(pin["lat"], DECIMALS), "lon": round(pin["lon"], DECIMALS)})
