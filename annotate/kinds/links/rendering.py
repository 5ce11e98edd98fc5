"""A link in words, for pages that only read."""

from collections.abc import Collection, Mapping

from annotate.kinds.base import Answer
from annotate.kinds.links.answers import REASONS
from annotate.kinds.mentions import rendering

_SOURCES = {
    "geonames": "GeoNames",
    "osm": "OpenStreetMap",
    "imported": "OpenStreetMap",
    "own": "the project’s own list",
    "pin": "a dropped pin",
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
            ("Address", place["address"]),
            ("Entry", f"{kind}, from {source} ({place['id']})"),
            ("Point", f"{place['lat']:.4f}, {place['lon']:.4f}"),
        ]
    rows += [
        ("Confidence", f"{answer['confidence']} of 3" if answer["confidence"] else ""),
        ("Searched for", answer["keyword"]),
        ("Also marks", ", ".join(span["text"] for span in answer["added"])),
        ("Shared", "With the name’s other mentions" if answer["share"] else ""),
    ]
    return [(title, value) for title, value in rows if value]


def _target(answer: Answer) -> str:
    if place := answer["place"]:
        # A full address can run to a dozen levels. Its last two tell namesakes apart.
        around = [level for level in place["address"].split(", ")[1:] if not level.isdecimal()]
        return ", ".join([place["name"], *around[-2:]])
    return f"no place: {REASONS[answer['reason']].lower()}" if answer["reason"] else ""
