"""The labels and guideline that an evacuation project starts with, and its settings."""

from annotate.kinds.base import Preset
from annotate.kinds.options import Option
from annotate.wording import gettext_lazy
from learning.evacuation.timeline import EVACUATED, SHELTERED, UNCLEAR, Rules

_GUIDELINE = """\
Decide what this person did, from what they wrote **and** where they posted.

- **Evacuated**: they left home because of the event, and stayed elsewhere while it struck.
- **Sheltered in place**: they stayed at home, or next door to it.
- **Unclear**: the posts show neither. So is someone who was away anyway.

Look first at the nights around onset. Nights at a new place, and then a return home, are the clearest sign.

- Silence is no evidence: people stop posting when the power fails.
- A daytime post from the usual workplace is no evacuation.
- A check-in carries the venue's position, and a lone far point may be an error.
- The home is inferred, and may be an office or a gym. Correct it if the posts show another.

Answer **Sure** only if the words or the nights leave no other reading.

These are real people. Do not search for their words or note their positions.
"""

PRESETS = {
    "stowe": Preset(
        [
            {"code": EVACUATED, "name": "Evacuated", "key": "1"},
            {"code": SHELTERED, "name": "Sheltered in place", "key": "2"},
            {"code": UNCLEAR, "name": "Unclear", "key": "3"},
        ],
        _GUIDELINE,
    )
}

_USUAL = Rules()
_WEEKENDS = {
    "sat-sun": gettext_lazy("Saturday and Sunday"),
    "fri-sat": gettext_lazy("Friday and Saturday"),
    "thu-fri": gettext_lazy("Thursday and Friday"),
    "fri": gettext_lazy("Friday"),
    "sat": gettext_lazy("Saturday"),
    "sun": gettext_lazy("Sunday"),
}
OPTIONS = {
    "vulnerable_only": Option(
        gettext_lazy("Cohort: vulnerable authors only"),
        False,
        gettext_lazy("Those whose home is in an evacuation zone."),
    ),
    "min_posts": Option(gettext_lazy("Cohort: fewest posts"), 1, minimum=1),
    "unclustered": Option(
        gettext_lazy("Cohort: authors with no cluster too"),
        True,
        gettext_lazy("They have no home, but can be labelled."),
    ),
    "street_tiles": Option(
        gettext_lazy("Street tiles"),
        False,
        gettext_lazy(
            "Each tile request tells the tile server roughly where a home is. The operator chooses that server."
        ),
    ),
    "cluster_metres": Option(
        gettext_lazy("Cluster radius, in metres"), int(_USUAL.cluster_metres), minimum=5, maximum=5000
    ),
    "cluster_posts": Option(gettext_lazy("Fewest posts in a cluster"), _USUAL.cluster_posts, minimum=1, maximum=100),
    "bin_hours": Option(
        gettext_lazy("Hours in a time bin"),
        _USUAL.bin_hours,
        gettext_lazy("Weekdays and weekends are each divided into bins, in the local time of the place."),
        minimum=1,
        maximum=24,
    ),
    "night_starts": Option(
        gettext_lazy("Night starts at"),
        _USUAL.night_starts,
        gettext_lazy("The hour, in local time. Home is the cluster with most posts on weekday nights before onset."),
        maximum=23,
    ),
    "night_ends": Option(gettext_lazy("Night ends at"), _USUAL.night_ends, maximum=23),
    "weekend": Option(gettext_lazy("Weekend"), _USUAL.weekend, choices=_WEEKENDS),
    "period_days": Option(
        gettext_lazy("Days that the model reads"),
        _USUAL.period_days,
        gettext_lazy("Before onset, and as many after."),
        minimum=1,
        maximum=30,
    ),
    "away_km": Option(
        gettext_lazy("Away from home beyond, in km"),
        _USUAL.away_km,
        gettext_lazy("Nearer than this, as at a neighbour's, is still at home."),
        minimum=0.05,
        maximum=500,
    ),
    "keywords": Option(
        gettext_lazy("Words of relevant posts"),
        _USUAL.keywords,
        gettext_lazy(
            "Separated by commas, such as the event's name. They add to the built-in ones. A sieve replaces both."
        ),
    ),
}
