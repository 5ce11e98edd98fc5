"""Finds how two links differ."""

from annotate.kinds.base import Answer, Comparison, Unit
from annotate.kinds.mentions.comparison import name_of
from learning.links.place import contains, distance_km, point_of, same_object, same_place
from learning.wording import gettext_noop


def units(answer: Answer) -> list[Unit]:
    mention = answer["mention"]
    label = answer["place"]["id"] if answer["place"] else answer["reason"]
    return [Unit("link", name_of(mention), label, mention["text"])] if label else []


def alike(first: Answer, second: Answer) -> bool:
    """Whether both give one real place, or both the same reason for none."""
    if first["place"] and second["place"]:
        return same_place(first["place"], second["place"], namesakes=True)
    return not first["place"] and not second["place"] and first["reason"] == second["reason"]


def nested(first: Answer, second: Answer) -> bool:
    one, other = first["place"], second["place"]
    return bool(one and other) and (contains(one, other) or contains(other, one))


def compare(first: Answer, second: Answer) -> Comparison:
    """Half right: one place inside the other, or no place for different reasons."""
    same = alike(first, second)
    near = same or nested(first, second) or bool(first["reason"] and second["reason"])
    return Comparison(units=2, exact=2 * near, overlapping=2 * near, same=2 * same)


def apart_km(first: Answer, second: Answer) -> float:
    """Of two answers with places. Sources put the middle of one country far apart."""
    one, other = first["place"], second["place"]
    return 0 if same_object(one, other) else distance_km(point_of(one), point_of(other))


def contrast(first: Answer, second: Answer) -> str:
    """A sentence on how two answers differ."""
    if not first["place"] and not second["place"]:
        return gettext_noop("Neither gives a place, for different reasons.")
    if not first["place"] or not second["place"]:
        return gettext_noop("Only one gives a place.")
    km = apart_km(first, second)
    distance = f"{km:,.0f} km" if km >= 10 else f"{km:.1f} km" if km >= 1 else f"{1000 * km:.0f} m"
    if nested(first, second):
        return gettext_noop("The places are {distance} apart, and one lies inside the other.").format(distance=distance)
    return gettext_noop("The places are {distance} apart.").format(distance=distance)
