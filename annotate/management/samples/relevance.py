"""A relevance project, on an event of its own whose synthetic posts have positions, times and mostly grades."""

import csv
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from math import cos, exp, sin, tau
from pathlib import Path
from random import Random

from annotate.actions.events import add_shape
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import create_event, create_project
from annotate.management.samples.team import rehearse
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR
from learning.relevance.grades import NOT_RELATED, RELATED, RELEVANT

SLUG = "sample-relevance"
EVENT = "An invented flood"
_ONSET = datetime(2024, 7, 14, 20, tzinfo=UTC)
_SITE = (50.5, 7.1)
_GRADED, _UNGRADED = 150, 50
_STREETS = ("Mill Lane", "Station Road", "Bridge Street", "the ring road", "Church Square", "the old town")
# Each post joins one of its grade's openings to one of its endings.
_WORDS = {
    RELEVANT: (
        ("Water is a metre deep on {}.", "The bridge by {} has collapsed.", "People are trapped on a roof near {}."),
        ("Do not drive there", "We need a boat", "Power is out and it is still rising", "Two people are hurt"),
    ),
    RELATED: (
        ("Thinking of everyone hit by the flood.", "Those flood pictures are so sad.", "Thanks to all flood helpers."),
        ("Stay strong", "I grew up near {}", "Sending love and prayers", "What a year this is"),
    ),
    NOT_RELATED: (
        ("Best pizza I have had, just off {}.", "What a goal in the last minute!", "My new album is out today."),
        ("Tell your friends", "Happy weekend", "I could not be happier", "Flooded with nice messages"),
    ),
}
# These matter only from near the flood, soon after it.
_VAGUE = ("It is getting worse here.", "The water keeps coming.", "Never seen rain like this.", "We cannot get out.")


def make() -> None:
    flood = create_event(
        OPERATOR, EVENT, type=Event.Type.FLOOD, onset=_ONSET, time_zone="Europe/Berlin", synthetic=True
    )
    add_shape(OPERATOR, flood, "sites", {"type": "Point", "coordinates": _SITE[::-1]}, {"name": "An invented breach"})
    project = create_project(OPERATOR, SLUG, "relevance", name="Sample: how relevant synthetic posts are")
    posts = list(_posts())
    _bring(project, "synthetic-flood-graded.csv", posts[:_GRADED])
    rehearse(project)
    _bring(project, "synthetic-flood.csv", posts[_GRADED:])


def _bring(project: Project, name: str, posts: list[tuple[object, ...]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("id", "text", "created_at", "lat", "lon", "grade"), *posts])
        import_file(OPERATOR, project, path, Choices(event_name=EVENT))


def _posts() -> Iterator[tuple[object, ...]]:
    """Near and early posts are the likelier to be relevant."""
    dice = Random(0)
    for number in range(_GRADED + _UNGRADED):
        km, hours, bearing = 300 * dice.random() ** 3, 400 * dice.random() ** 2, tau * dice.random()
        nearness = exp(-((km / 60) ** 0.5)) * exp(-((hours / 150) ** 0.5))
        (grade,) = dice.choices([RELEVANT, RELATED, NOT_RELATED], [3 * nearness, 0.5, 1 - nearness])
        text = " ".join(dice.choice(part) for part in _WORDS[grade]).format(*dice.sample(_STREETS, 2))
        if dice.random() < 0.3:
            text, grade = " ".join(dice.sample(_VAGUE, 2)), RELEVANT if nearness > 0.2 else RELATED
        point = _SITE[0] + km * cos(bearing) / 111, _SITE[1] + km * sin(bearing) / 71
        sent = (_ONSET + timedelta(minutes=round(60 * hours))).isoformat()
        yield f"synthetic-{number}", text, sent, *(point if number % 8 else ("", "")), grade * (number < _GRADED)
