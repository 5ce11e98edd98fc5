"""A link in words, for pages that only read."""

from collections.abc import Collection, Mapping

from annotate.kinds.base import Answer
from annotate.kinds.links.answers import REASONS
from annotate.kinds.mentions import rendering
from annotate.wording import gettext as _
from annotate.wording import gettext_lazy

_SOURCES = {
    "geonames": "GeoNames",
    "osm": "OpenStreetMap",
    "imported": "OpenStreetMap",
    "own": gettext_lazy("the project’s own list"),
    "pin": gettext_lazy("a dropped pin"),
}


def render(text: str, answer: Answer, label_names: Mapping[str, str], differing: Collection[str]) -> str:
    """The post as HTML, with its mention marked and its link written on it."""
    mention = answer["mention"]
    tag = " → ".join(filter(None, [label_names.get(mention["type"], mention["type"]), _target(answer)]))
    apart = [f"{mention['start']}:{mention['end']}"] if differing else []
    return rendering.render(text, {"spans": [{**mention, "type": tag}]}, {}, apart)


def details(answer: Answer, label_names: Mapping[str, str]) -> list[tuple[str, str]]:
    rows = []
    if place := answer["place"]:
        kind, source = label_names.get(place["type"], place["type"]), _SOURCES.get(place["source"], place["source"])
        rows += [
            (_("Address"), place["address"]),
            (_("Entry"), _("{kind}, from {source} ({id})").format(kind=kind, source=source, id=place["id"])),
            (_("Point"), f"{place['lat']:.4f}, {place['lon']:.4f}"),
        ]
    rows += [
        (
            _("Confidence"),
            _("{confidence} of 3").format(confidence=answer["confidence"]) if answer["confidence"] else "",
        ),
        (_("Searched for"), answer["keyword"]),
        (_("Also marks"), ", ".join(span["text"] for span in answer["added"])),
        (_("Shared"), _("With the name’s other mentions") if answer["share"] else ""),
    ]
    return [(title, value) for title, value in rows if value]


def _target(answer: Answer) -> str:
    if place := answer["place"]:
        # A full address can run to a dozen levels. Its last two tell namesakes apart.
        around = [level for level in place["address"].split(", ")[1:] if not level.isdecimal()]
        return ", ".join([place["name"], *around[-2:]])
    return _("no place: {reason}").format(reason=REASONS[answer["reason"]].lower()) if answer["reason"] else ""
