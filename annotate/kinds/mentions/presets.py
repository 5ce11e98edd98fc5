"""The label sets, guidelines and team rules that a mentions project can start from."""

from annotate.kinds.base import Label, Preset
from annotate.kinds.nouns import POST
from annotate.kinds.teams import SINGLE, TeamPreset, lean, single
from annotate.wording import gettext_lazy
from learning.wording import gettext_noop

# A project stores these names as they are. They are marked for the event's map, which is no one project's.
IDRISI_TYPES = [
    Label(code="CTRY", name=gettext_noop("Country"), key="1"),
    Label(code="STAT", name=gettext_noop("State"), key="2"),
    Label(code="CITY", name=gettext_noop("City/town"), key="3"),
    Label(code="PROV", name=gettext_noop("Province"), key="4"),
    Label(code="CNTY", name=gettext_noop("County"), key="5"),
    Label(code="DIST", name=gettext_noop("District"), key="6"),
    Label(code="NBHD", name=gettext_noop("Neighborhood"), key="7"),
    Label(code="ST", name=gettext_noop("Road/street"), key="8"),
    Label(code="HPOI", name=gettext_noop("Human-made Point-of-Interest"), key="9"),
    Label(code="NPOI", name=gettext_noop("Natural Point-of-Interest"), key="n"),
    Label(code="ISL", name=gettext_noop("Island"), key="i"),
    Label(code="CONT", name=gettext_noop("Continent"), key="c"),
    Label(code="OTHR", name=gettext_noop("Other locations"), key="0"),
]

_GUIDELINE = """\
Mark every **name of a place** in the post, each time that it appears, and give it a type.

### Mark
- The whole name and no more: *New York City*, *Periyar river*, *Tulsa County Jail*.
- Each part of an address by itself: *Aluva*, *Ernakulam*, *Kerala*.
- Short forms and misspellings: *NYC*, *Kerela*.
- A hashtag that is wholly a place name, without its sign: #*Kerala*.
- In Arabic, the name without a preposition joined to it: ب*بيروت*.

### Leave
- Places with no name: "the hospital", "the north".
- Nationalities, people and organisations: "Indian", "the Red Cross".
- Hashtags that say more than a place (#KeralaFloods), @handles and web addresses.

### Types
Choose what the place is, not how the post uses it. A building, bridge, port or camp is a *human-made point of
interest*; a river, hill or beach is a *natural* one. Use *Other locations* only when nothing else fits.

A post that names no place is a useful answer: accept it with nothing marked. If you cannot tell, flag it and say why.
"""

PRESETS = {"idrisi": Preset(IDRISI_TYPES, _GUIDELINE)}

MERGE_RULES = {
    "majority": gettext_lazy("Majority; ties go to review"),
    "idrisi": gettext_lazy("IDRISI: two votes keep a span"),
    "weighted": gettext_lazy("Weighted by reliability (Dawid–Skene)"),
}
TEAM_PRESETS = {
    "single": single(POST),
    "idrisi": TeamPreset(
        "IDRISI",
        gettext_lazy(
            "Three people answer each post, and up to eight while they agree under 80%. Two votes keep a span. "
            "Annotators pass a quiz, and are paused when their trust falls under 70%."
        ),
        SINGLE | {"overlap": 3, "max_overlap": 8, "merge_rule": "idrisi", "quiz_length": 10},
    ),
    "lean": lean(POST, "weighted"),
}
