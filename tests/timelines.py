"""Synthetic authors whose homes and movements are known, brought in through the real import and job."""

import csv
from datetime import UTC, datetime, timedelta
from itertools import count

from annotate.actions.events import add_shape
from annotate.actions.importing import Choices, import_file
from annotate.actions.projects import configure, create_event, create_project
from annotate.queries.access import OPERATOR
from tests.scenes import run_jobs

EVENT = "A synthetic storm"
ONSET = datetime(2012, 10, 30, 0, tzinfo=UTC)  # Monday, 20:00 in New York.
SHORE, UPTOWN, INLAND = (40.57531, -73.98764), (40.78213, -73.95427), (40.91377, -74.17182)
FIRST_ID = 262_000_000_000_000_000
_COLUMNS = ("id", "author", "created_at", "text", "lat", "lon", "bbox", "label", "onset", "media")
_ids = count(FIRST_ID)


def post(handle, hours, point=None, text="An ordinary day", **fields):
    """Sent this many hours from onset."""
    lat, lon = point or ("", "")
    time = (ONSET + timedelta(hours=hours)).isoformat()
    return {"id": next(_ids), "author": handle, "created_at": time, "text": text, "lat": lat, "lon": lon, **fields}


def resident(handle, home=SHORE, **fields):
    """Six posts from home, on weekdays at 22:00 before onset."""
    return [post(handle, 2 - 24 * days, home, **fields) for days in (14, 13, 12, 7, 6, 5)]


def evacuee(handle, home=SHORE, **fields):
    away = [post(handle, hours, INLAND, "Safe inland, waiting for the storm", **fields) for hours in (-14, 4, 28, 52)]
    return [*resident(handle, home, **fields), *away, post(handle, 76, home, "Back at last", **fields)]


def stayer(handle, home=SHORE, **fields):
    during = [post(handle, hours, home, "No power, but dry", **fields) for hours in (1, 9, 26)]
    return [*resident(handle, home, **fields), *during]


def square(point, half=0.01):
    lat, lon = point
    corners = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)]
    return {"type": "Polygon", "coordinates": [[[lon + east, lat + north] for east, north in corners]]}


def evacuation_project(slug="storm", *, onset=ONSET, zoned=True, **settings):
    project = create_project(OPERATOR, slug, "evacuation")
    configure(OPERATOR, project, **{"audit_share": 0, **settings})
    event = create_event(OPERATOR, EVENT, onset=onset, time_zone="America/New_York", synthetic=True)
    project.events.add(event)
    if zoned:
        add_shape(OPERATOR, event, "zones", square(SHORE), {"name": "Shore"})
    return project


def write_posts(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [name for name in _COLUMNS if any(name in row for row in rows)])
        writer.writeheader()
        writer.writerows(rows)
    return path


def bring(project, folder, rows, **options):
    """Imports the rows and prepares their authors. Returns the report."""
    report = import_file(OPERATOR, project, write_posts(folder / "posts.csv", rows), Choices(), **options)
    prepare(project)
    return report


def prepare(project):
    run_jobs("authors", "follow_event", "take_event", "sift")
    assert not list(project.jobs.exclude(error="").values_list("error", flat=True))
    project.refresh_from_db()


def author_of(project, handle):
    return project.authors.get(handle=handle)


def queued(project):
    """The handles of the authors in the cohort."""
    return set(project.authors.filter(item__withdrawn=False).values_list("handle", flat=True))


def verdict(label, confidence=3, **fields):
    blank = {"left": None, "returned": None, "evidence": [], "home": None}
    return {"label": label, "confidence": confidence, **blank, **fields}
