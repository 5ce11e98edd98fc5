"""The guideline and team rules that a links project can start from."""

from annotate.kinds.base import Preset
from annotate.kinds.mentions.presets import IDRISI_TYPES
from annotate.kinds.nouns import MENTION
from annotate.kinds.teams import SINGLE, TeamPreset, lean, single
from annotate.wording import gettext_lazy

_GUIDELINE = """\
Say **which place on the map** the marked name stands for in this post.

### Choose
- Read the whole post, and its thread if there is one. Many places share a name: the event and the post's other places
  usually tell them apart.
- Take the place that the writer meant, not the best known. *Paris* in a Texas flood is probably in Texas.
- Where a city and a region share a name, take the city unless the post points to the region.
- If two candidates are the same real place, take the first.

### If it is not listed
- Search for another spelling, the full name, or the name in the local language.
- If you know where it is and no map has it, such as a temporary shelter, drop a pin.
- Do not settle for the town around it. Say that it is *not on the map*.

### If it has no place
Give the reason: it is a description ("the north coast"), a person, an organisation or a nationality; it has no defined
bounds; it stands for several places, such as a chain's branches; or it was marked in error.

### Confidence
**3** if you are sure, **2** if it is the likeliest, **1** if it is a guess. An honest 1 is more use than a hopeful 3.

### The same name elsewhere
Your link is offered for the name's other mentions in this event. Look over them, and leave out any that mean
another place.

If the marking or its type is wrong, or the post names a place that nobody marked, fix it here.
"""

PRESETS = {"idrisi": Preset(IDRISI_TYPES, _GUIDELINE)}

MERGE_RULES = {
    "majority": gettext_lazy("Majority; ties go to review"),
    "idrisi": gettext_lazy("IDRISI: any disagreement goes to review"),
}
TEAM_PRESETS = {
    "single": single(MENTION),
    "idrisi": TeamPreset(
        gettext_lazy("IDRISI’s three phases"),
        gettext_lazy(
            "Two people link each mention. If they disagree, or either has confidence 1, a reviewer settles it, "
            "or escalates it to an expert who knows the area. Name experts under People."
        ),
        SINGLE | {"overlap": 2, "max_overlap": 2, "merge_rule": "idrisi", "min_confidence": 2},
    ),
    "lean": lean(MENTION, "majority"),
}
