"""Makes releases, and projects of every kind to export."""

import io
import json
import random
import zipfile
from datetime import UTC, datetime, timedelta

from annotate.actions.locking import writing
from annotate.actions.releases import download_release, start_release
from annotate.actions.silver import store_silver
from annotate.queries.access import OPERATOR
from learning.protocol import Prediction
from tests import files, timelines
from tests.categories import categories_project
from tests.grading import relevance_project
from tests.scenes import make_project, run_jobs

START = datetime(2023, 9, 11, tzinfo=UTC)
KINDS = ("mentions", "links", "categories", "relevance", "evacuation")
TEXT = "@nightowl saw Derna flood, call 555-555-0123"


def unlike(number):
    """Words that no other number's has."""
    letters = random.Random(number)
    return " ".join("".join(letters.choices("bcdfghklmnprstvz", k=6)) for _ in range(6))


def rows(numbers):
    """An hour apart. One in ten names a country, and the rest a city."""
    return [
        files.row(
            number,
            f"{unlike(number)} Derna",
            ("Derna", "City/town" if number % 10 else "Country"),
            created_at=(START + timedelta(hours=number)).isoformat(),
            user_id=f"poster{number}",
        )
        for number in numbers
    ]


def labelled_project(kind, folder):
    """One decided item, by an author whose handle, number and position are known."""
    about = {"created_at": START.isoformat(), "user_id": "nightowl", "lat": 32.76543, "lon": 22.63456}
    if kind == "evacuation":
        project = timelines.evacuation_project()
        timelines.bring(project, folder, timelines.evacuee("nightowl", label="evacuated"))
        return project
    project, row = {
        "mentions": lambda: (make_project(), files.row(7, TEXT, "Derna")),
        "links": lambda: (files.links_project(), files.linked_row(7, TEXT, files.link(TEXT, "Derna"))),
        "categories": lambda: (categories_project(), {"id": "7", "text": TEXT, "label": "rescue"}),
        "relevance": lambda: (relevance_project(), {"id": "7", "text": TEXT, "grade": 1}),
    }[kind]()
    files.load(project, folder, files.jsonl(row | about))
    return project


def give_silver(project, item, answer):
    with writing(project) as locked:
        store_silver(locked, None, {item.pk: Prediction(answer, 0.99)})


def released(project, name="v1", **choices):
    release = start_release(OPERATOR, project, name, **choices)
    run_jobs("release")
    assert not list(project.jobs.filter(name="release").exclude(error="").values_list("error", flat=True))
    release.refresh_from_db()
    return release


def downloaded(release, **choices):
    with download_release(OPERATOR, release, **choices).file.open("rb") as file:
        return file.read()


def unpacked(content, *, depth=0):
    """Each file's bytes, by its path below the first `depth` folders."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name.split("/", depth)[-1]: archive.read(name) for name in archive.namelist()}


def contents(release, **choices):
    return unpacked(downloaded(release, **choices), depth=1)


def splits(release, setup="random"):
    """Each gold post's split, by its id."""
    return {
        row.get("tweet_id") or row["id"]: path.rpartition("/")[2].removesuffix(".jsonl")
        for path, content in contents(release).items()
        if f"/gold-{setup}-json/" in path
        for row in map(json.loads, content.splitlines())
    }
