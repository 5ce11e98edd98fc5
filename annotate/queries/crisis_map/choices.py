"""What a person can choose on an event's map: categories, ready-made views and types of place."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy

from annotate.formats.mark_blocks import OWN
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.queries.crisis_map.scope import Scope

TYPE_NAMES = {OWN: gettext_lazy("Author’s own position")} | {
    label["code"]: gettext_lazy(label["name"]) for label in IDRISI_TYPES
}
# The crisis maps of Suwaileh (2023), section 6.2.2, by the codes of the label sets that ship.
_READY = {
    gettext_lazy("Impact"): (
        "infrastructure_and_utility_damage",
        "infrastructure_and_utilities_damage",
        "injured_or_dead_people",
        "affected_individuals_and_help",
        "loss_description",
    ),
    gettext_lazy("Needs"): ("requests_or_urgent_needs", "missing_or_found_people", "affected_individuals_and_help"),
    gettext_lazy("Resources"): ("rescue_volunteering_or_donation_effort", "rescue"),
    gettext_lazy("Displacement"): ("displaced_people_and_evacuations",),
}


class ReadyView(NamedTuple):
    name: str
    labels: list[str]  # Empty if no project has a category for it.


def ready_views(scope: Scope) -> list[ReadyView]:
    return [
        ReadyView(str(name), [code for code in scope.categories if code in codes]) for name, codes in _READY.items()
    ]
