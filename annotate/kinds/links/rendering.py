"""A post with its mention marked and its link written on it, as HTML, for pages that only read."""

from collections.abc import Collection, Mapping

from annotate.kinds.base import Answer
from annotate.kinds.links.answers import REASONS
from annotate.kinds.mentions import rendering


def describe(answer: Answer) -> str:
    if place := answer["place"]:
        return str(place["address"] or place["name"])
    return f"No place: {REASONS[answer['reason']].lower()}" if answer["reason"] else "No place suggested"


def render(text: str, answer: Answer, label_names: Mapping[str, str], differing: Collection[str]) -> str:
    mention = answer["mention"]
    tag = f"{label_names.get(mention['type'], mention['type'])} → {describe(answer)}"
    apart = [f"{mention['start']}:{mention['end']}"] if differing else []
    return rendering.render(text, {"spans": [{**mention, "type": tag}]}, {}, apart)
