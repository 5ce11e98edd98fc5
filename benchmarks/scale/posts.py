"""Gives a home a project of each kind, named after it, with posts and nothing else.

Four share one event. The evacuation project has as many posts of its own, by synthetic authors.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import F

from annotate.actions.accounts import ensure_user
from annotate.actions.events import add_shape
from annotate.actions.importing import Choices, import_file
from annotate.actions.items import insert_items
from annotate.actions.locking import AUTHORS_JOB, writing
from annotate.actions.projects import create_project
from annotate.jobs.running import run_job
from annotate.kinds import get_kind
from annotate.models import Job, Project
from annotate.queries.access import OPERATOR, find_project
from benchmarks.lead import write_posts
from benchmarks.scale.timing import Call
from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from learning.evacuation.synthetic.storm import Storm

LEAD = "lead"
PRESETS = {"categories": "earthquake"}  # It has an impact page.
_POSTS_AN_AUTHOR = 100
_BATCH = 20_000


def build(data: Path, count: int, kind: str) -> Iterator[Call]:
    """The mentions project comes first."""
    ensure_user(LEAD, administrator=True)
    feed = find_project(fed_by) if (fed_by := get_kind(kind).fed_by) else None
    begun = Project.objects.filter(slug=kind).first()  # An import that was cut short goes on.
    project = begun or create_project(OPERATOR, kind, kind, feed=feed, preset=PRESETS.get(kind, ""))
    path = settings.HOME / f"{kind}-posts"
    importing = Call("Import the posts", kind, partial(import_file, OPERATOR, project, path, Choices()))
    if kind == "mentions":
        if not begun:
            write_posts(data, path, count, labelled=False)
        yield importing
        _place(project)
    elif project.kind.by_author:
        if not begun:
            write_csv(path, simulate_authors(count // _POSTS_AN_AUTHOR, 0, posts=_POSTS_AN_AUTHOR), labelled=False)
        yield importing
        for zone in Storm().zones:
            add_shape(OPERATOR, project.events.get(), "zones", zone["geometry"], zone["properties"])
        yield Call("Prepare the authors", kind, partial(run_jobs, project, AUTHORS_JOB))
    elif not feed:
        _share(find_project("mentions"), project)


def run_jobs(project: Project, *names: str) -> None:
    """Until none waits."""
    while job := project.jobs.filter(state=Job.State.QUEUED, name__in=names).first():
        run_job(job.pk)
        job.refresh_from_db()
        if job.error:
            raise RuntimeError(f"{job.name}: {job.error}")


def _place(project: Project) -> None:
    """A tenth of the posts get a point, within a degree of the event's one site."""
    event = project.events.get()
    chosen = event.posts.alias(turn=F("pk") % 10).filter(turn=0)
    chosen.update(lat=9.5 + F("pk") % 997 / 997.0, lon=76 + F("pk") % 991 / 991.0)
    add_shape(OPERATOR, event, "sites", {"type": "Point", "coordinates": [76.5, 10]}, {"name": "Dam"})


def _share(source: Project, project: Project) -> None:
    """What taking the event gives, but in one transaction, which is several times as fast."""
    project.events.add(source.events.get())
    rows = list(source.items.order_by("pk").values_list("post", "fingerprint"))
    with writing(project) as locked:
        for start in range(0, len(rows), _BATCH):
            insert_items(locked, dict(rows[start : start + _BATCH]))


@contextmanager
def hurrying() -> Iterator[None]:
    """A large cache, and no wait for the disk: a home that is being built need not survive a power cut."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA synchronous=OFF")
        cursor.execute("PRAGMA cache_size=-1000000")
    yield
    connection.close()
