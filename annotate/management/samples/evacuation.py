"""An evacuation project, on an event of its own whose synthetic authors have positions and no labels."""

import tempfile
from pathlib import Path

from annotate.actions.events import add_shape
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_event, create_project
from annotate.models import Event, Project
from annotate.queries.access import OPERATOR
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from learning.evacuation.synthetic.storm import Storm

SLUG = "sample-evacuation"
EVENT = "An invented hurricane"
_AUTHORS = 60
_FEWEST_POSTS = 20


def make(event: Event) -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    storm = Storm()
    hurricane = Event.objects.filter(name=EVENT).first() or create_event(
        OPERATOR, EVENT, type=Event.Type.STORM, onset=storm.onset, time_zone="America/New_York", synthetic=True
    )
    for zone in storm.zones:
        add_shape(OPERATOR, hurricane, "zones", zone["geometry"], zone["properties"])
    project = create_project(OPERATOR, SLUG, "evacuation", name="Sample: did synthetic authors evacuate?")
    configure(OPERATOR, project, min_posts=_FEWEST_POSTS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "synthetic-timelines.csv")
        write_csv(path, simulate_authors(_AUTHORS, seed=0, storm=storm), labelled=False)
        import_file(OPERATOR, project, path, Choices(event_name=EVENT))
