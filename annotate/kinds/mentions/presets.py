"""The label sets, guidelines and team rules that a mentions project can start from."""

from annotate.kinds.base import Label, Preset
from annotate.kinds.teams import SINGLE, TeamPreset, lean, single

IDRISI_TYPES = [
    Label(code="CTRY", name="Country", key="1"),
    Label(code="STAT", name="State", key="2"),
    Label(code="CITY", name="City/town", key="3"),
    Label(code="PROV", name="Province", key="4"),
    Label(code="CNTY", name="County", key="5"),
    Label(code="DIST", name="District", key="6"),
    Label(code="NBHD", name="Neighborhood", key="7"),
    Label(code="ST", name="Road/street", key="8"),
    Label(code="HPOI", name="Human-made Point-of-Interest", key="9"),
    Label(code="NPOI", name="Natural Point-of-Interest", key="n"),
    Label(code="ISL", name="Island", key="i"),
    Label(code="CONT", name="Continent", key="c"),
    Label(code="OTHR", name="Other locations", key="0"),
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
    "majority": "Majority; ties go to review",
    "idrisi": "IDRISI: two votes keep a span",
    "weighted": "Weighted by reliability (Dawid–Skene)",
}
TEAM_PRESETS = {
    "single": single("post"),
    "idrisi": TeamPreset(
        "IDRISI",
        "Three people answer each post, and up to eight while they agree under 80%. Two votes keep a span. "
        "Annotators pass a quiz, and are paused when their trust falls under 70%.",
        SINGLE | {"overlap": 3, "max_overlap": 8, "merge_rule": "idrisi", "quiz_length": 10},
    ),
    "lean": lean("post", "weighted"),
}
