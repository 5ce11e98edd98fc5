"""A storm with categories, mentions and links. Its labelled posts fill the map; varied ones are left to label."""

import json
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_event, create_project
from annotate.formats.place_fields import brief, details
from annotate.management.samples.team import rehearse
from annotate.models import Event
from annotate.queries.access import OPERATOR
from learning.links.place import make_place

EVENT = "An invented storm"
_UNLABELLED = Path(__file__).with_name("posts.csv")
_UNLINKED = Path(__file__).with_name("mentions.jsonl")
_LANDFALL = datetime(2024, 9, 14, 6, tzinfo=UTC)
_POSTS = 180
# The invented storm reaches each town so many hours after landfall.
_TOWNS = {
    "Wilmington": (34.23, -77.94, 0),
    "New Bern": (35.11, -77.04, 0),
    "Morehead City": (34.72, -76.73, 3),
    "Burgaw": (34.55, -77.93, 20),
    "Kinston": (35.26, -77.58, 30),
    "Lumberton": (34.62, -79.01, 48),
    "Fayetteville": (35.05, -78.88, 72),
}
_STATE = make_place(
    id="own:north-carolina", name="North Carolina", type="STAT", lat=35.6, lon=-79.4, source="own",
    bbox=[-84.32, 33.84, -75.46, 36.59], country_code="us", region="US-NC",
)  # fmt: skip
# In the order in which a town tends to post them.
_WORDS = {
    "displaced_people_and_evacuations": ("We are being told to leave {}.", "The shelter in {} is filling up."),
    "infrastructure_and_utility_damage": ("Power is out across {}.", "A bridge is washed out near {}."),
    "injured_or_dead_people": ("Two people were hurt by a falling tree in {}.", "Injuries are reported in {}."),
    "requests_or_urgent_needs": ("We need drinking water in {}.", "A family in {} needs a boat now."),
    "rescue_volunteering_or_donation_effort": ("Volunteers are serving meals in {}.", "Supplies have reached {}."),
}
_ENDINGS = ("", " Please share.", " More soon.", " Stay safe.", " It is still raining.", " Tell your neighbours.")


def make() -> None:
    create_event(OPERATOR, EVENT, type=Event.Type.STORM, onset=_LANDFALL, time_zone="America/New_York", synthetic=True)
    name = "Sample: what synthetic posts are about"
    categories = create_project(OPERATOR, "sample-categories", "categories", name=name, preset="humaid")
    mentions = create_project(OPERATOR, "sample-mentions", "mentions", name="Sample: places in synthetic posts")
    links = create_project(OPERATOR, "sample-links", "links", name="Sample: those places on the map", feed=mentions)
    with tempfile.TemporaryDirectory() as folder:
        labelled = Path(folder, "synthetic-storm.jsonl")
        labelled.write_text("".join(f"{json.dumps(post)}\n" for post in _posts()))
        for project, rest in ((categories, _UNLABELLED), (mentions, _UNLABELLED), (links, _UNLINKED)):
            import_file(OPERATOR, project, labelled, Choices(event_name=EVENT))
            rehearse(project)
            import_file(OPERATOR, project, rest, Choices(event_name=EVENT))


def _posts() -> Iterator[dict[str, Any]]:
    dice = Random(0)
    for number in range(_POSTS):
        name, (lat, lon, reached) = dice.choice(list(_TOWNS.items()))
        town = make_place(id=f"own:{name}", name=name, type="CITY", lat=lat, lon=lon, source="own", country_code="us")
        place, (stage, code) = _STATE if dice.random() < 0.1 else town, dice.choice(list(enumerate(_WORDS)))
        text = dice.choice(_WORDS[code]).format(place["name"]) + dice.choice(_ENDINGS)
        start = text.index(place["name"])
        mention: dict[str, Any] = {"text": place["name"], "type": "State" if place is _STATE else "City/town"}
        mention |= {"start_offset": start, "end_offset": start + len(place["name"])}
        yield {
            "tweet_id": f"synthetic-map-{number}",
            "text": text,
            "created_at": (_LANDFALL + timedelta(hours=reached + 3 * stage + dice.uniform(0, 14))).isoformat(),
            "humAID_class": code,
            "location_mentions": [mention | {"place": brief(place), "place_details": details(place)}],
        }
