"""An evacuation project, on an event of its own whose synthetic authors have positions and mostly labels."""

import tempfile
from pathlib import Path

from annotate.actions.events import add_shape
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_event, create_project
from annotate.management.samples.team import rehearse
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR
from annotate.tasks.authors import prepare_now
from learning.evacuation.synthetic.authors import Author, simulate_authors
from learning.evacuation.synthetic.files import write_csv
from learning.evacuation.synthetic.storm import Storm

SLUG = "sample-evacuation"
EVENT = "An invented hurricane"
_LABELLED, _UNLABELLED = 120, 50
_FEWEST_POSTS = 20


def make() -> None:
    storm = Storm()
    hurricane = create_event(
        OPERATOR, EVENT, type=Event.Type.STORM, onset=storm.onset, time_zone="America/New_York", synthetic=True
    )
    for zone in storm.zones:
        add_shape(OPERATOR, hurricane, "zones", zone["geometry"], zone["properties"])
    project = create_project(OPERATOR, SLUG, "evacuation", name="Sample: did synthetic authors evacuate?")
    configure(OPERATOR, project, min_posts=_FEWEST_POSTS)
    authors = list(simulate_authors(_LABELLED + _UNLABELLED, seed=0, storm=storm))
    _bring(project, "synthetic-timelines-labelled.csv", authors[:_LABELLED], labelled=True)
    rehearse(project)
    _bring(project, "synthetic-timelines.csv", authors[_LABELLED:], labelled=False)


def _bring(project: Project, name: str, authors: list[Author], *, labelled: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        write_csv(path, authors, labelled=labelled)
        import_file(OPERATOR, project, path, Choices(event_name=EVENT))
    prepare_now(project)
