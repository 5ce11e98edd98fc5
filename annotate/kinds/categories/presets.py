"""The label sets and guidelines that a categories project can start from. Codes are the corpora's own class names."""

from annotate.kinds.base import Label, Preset


def _keyed(*labels: tuple[str, str, str]) -> list[Label]:
    return [
        Label(code=code, name=name, key=str(number % 10), description=description)
        for number, (code, name, description) in enumerate(labels, 1)
    ]


_CLOSING = (
    "Judge the post by what it says and shows, without opening its links. If you cannot tell, flag it and say why.\n"
)

_HUMAID = _keyed(
    ("caution_and_advice", "Caution and advice", "Warnings and alerts issued or lifted, and tips on staying safe."),
    (
        "displaced_people_and_evacuations",
        "Displaced people and evacuations",
        "People evacuated, ordered to leave, made homeless or staying in shelters.",
    ),
    (
        "infrastructure_and_utility_damage",
        "Infrastructure and utility damage",
        "Homes, buildings, roads or bridges damaged or destroyed, and power or water cut off.",
    ),
    ("injured_or_dead_people", "Injured or dead people", "People killed or injured, and the death toll."),
    (
        "missing_or_found_people",
        "Missing or found people",
        "People who are missing, unaccounted for, searched for or found.",
    ),
    (
        "requests_or_urgent_needs",
        "Requests or urgent needs",
        "Victims urgently need food, water, medicine, clothes, blood or other help.",
    ),
    (
        "rescue_volunteering_or_donation_effort",
        "Rescue, volunteering or donations",
        "Rescue and relief work, volunteers, aid delivered, and donations offered or collected.",
    ),
    ("sympathy_and_support", "Sympathy and support", "Prayers, thoughts, condolences and good wishes."),
    (
        "other_relevant_information",
        "Other relevant information",
        "Other useful news of the disaster, such as its strength, course or cause.",
    ),
    ("not_humanitarian", "Not humanitarian", "Jokes, adverts, politics and chat of no use to relief work."),
)
_HUMAID_GUIDELINE = f"""\
Choose the label that a relief team would file this post under: its **main point**.

### When two fit
- People come before things. "Three dead as bridge falls" is *Injured or dead people*.
- Asking or giving? Someone who lacks something has an *urgent need*. An appeal for money, or news of aid on its way,
  is *Rescue, volunteering or donations*.
- An order to leave is *Displaced people and evacuations*. A warning of what may come is *Caution and advice*.
- A prayer that also gives a fact takes the fact's label.

Use *Other relevant information* only when the post helps to understand the disaster and nothing above fits.

{_CLOSING}"""

_EARTHQUAKE = [
    label | {"bearing": bearing}
    for label, bearing in zip(
        _keyed(
            (
                "loss_description",
                "Loss description",
                "What people felt or did as the ground shook, who was hurt, or what was damaged.",
            ),
            ("education", "Education", "General knowledge: how to stay safe or give first aid in an earthquake."),
            ("notification", "Notification", "A bulletin with an earthquake's magnitude, time, epicentre and depth."),
            ("rescue", "Rescue", "Rescue teams, soldiers, firefighters or supplies sent to the stricken area."),
            (
                "related_information",
                "Related information",
                "Wishes, worries and remarks about the earthquake that tell nothing of its effects.",
            ),
            ("unrelated", "Unrelated", "Adverts, celebrities, shows or other news, whatever the hashtag."),
        ),
        ("strong", "weak", "weak", "weak", "weak", "none"),
        strict=True,
    )
]
_EARTHQUAKE_GUIDELINE = f"""\
Ask what the post tells about **this earthquake's effects**, and not which words it holds. The six labels are those
of QuakeBERT (Han et al., 2024).

### Bearing on impact
- **Strong:** *Loss description*. Only these posts are evidence of how hard a place was hit.
- **Weak:** *Education*, *Notification*, *Rescue* and *Related information*. Their number shows public attention.
- **None:** *Unrelated*.

### When two fit
- Any concrete report of shaking, harm or damage makes it a *Loss description*, even in a bulletin or a rescue
  story. "Slept right through it" counts too.
- Safety tips speak of panic and broken bones, but nobody was hurt: *Education*.
- A hashtag proves nothing. If the rest of the post is about something else, it is *Unrelated*.

{_CLOSING}"""

_INFORMATIVENESS = _keyed(
    (
        "informative",
        "Informative",
        "Facts about the disaster that help relief work: warnings, casualties, damage, needs, rescue or aid.",
    ),
    ("not_informative", "Not informative", "Opinions, jokes, prayers, adverts and posts about something else."),
)
_INFORMATIVENESS_GUIDELINE = f"""\
Would someone who is organising the response **learn anything** from this post?

- *Informative:* it warns, or tells who is affected, what is damaged, what is needed or what help is coming. A fact that
  you have read before still counts.
- *Not informative:* it only feels, argues, jokes or sells, even if it is about the disaster.

{_CLOSING}"""

_ON_TOPIC = _keyed(
    ("on-topic", "On topic", "About the disaster in any way: the storm, flood, fire or quake, and living through it."),
    (
        "off-topic",
        "Off topic",
        "Everyday chat about other things: friends, school, food, sport, music or television.",
    ),
)
_ON_TOPIC_GUIDELINE = f"""\
Is the post **about this disaster** at all? It need not be useful.

- *On topic:* news, preparations, power cuts, closed schools, feelings and jokes, even if the disaster is not named.
- *Off topic:* anything else, including a shared word ("a flood of emails") and an advert that borrows the hashtag.

{_CLOSING}"""

_IDRISI_ARABIC = _keyed(
    (
        "affected_individuals_and_help",
        "Affected people and help",
        "People killed, hurt, missing or displaced, and help asked for or given.",
    ),
    (
        "caution_advice_and_crisis_updates",
        "Caution, advice and updates",
        "Warnings, forecasts, instructions and news of how the crisis is developing.",
    ),
    (
        "infrastructure_and_utilities_damage",
        "Infrastructure and utilities damage",
        "Buildings, roads or cars damaged or flooded, and services cut off.",
    ),
    ("relevant", "Relevant", "About the crisis, with no finer label."),
)
_IDRISI_ARABIC_GUIDELINE = f"""\
Choose **every** label that applies. These are the classes of IDRISI's Arabic events.

Give *Relevant* only when the post is about the crisis and none of the other three fits. A post about something else
gets no label.

{_CLOSING}"""

PRESETS = {
    "humaid": Preset(_HUMAID, _HUMAID_GUIDELINE, held_back=["not_humanitarian"]),
    "earthquake": Preset(_EARTHQUAKE, _EARTHQUAKE_GUIDELINE, held_back=["unrelated"]),
    "informativeness": Preset(_INFORMATIVENESS, _INFORMATIVENESS_GUIDELINE, held_back=["not_informative"]),
    "on-topic": Preset(_ON_TOPIC, _ON_TOPIC_GUIDELINE, held_back=["off-topic"]),
    "idrisi-arabic": Preset(_IDRISI_ARABIC, _IDRISI_ARABIC_GUIDELINE, {"multiple": True}, language="ar"),
}
