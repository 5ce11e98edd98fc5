import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotate.formats.spreadsheets import csv_lines, unguarded
from annotate.models import Decision
from tests.categories import RESCUE, categories_project
from tests.files import exported, jsonl, load, row
from tests.linking import add_named, link_next, links_project
from tests.scenes import join, make_project

AWKWARD = ['=HYPERLINK("x"), said "Ana"\r\nnext line', "'=kept", " +1 more", "郑州暴雨", "@maria is safe"]


def stored(project):
    items = project.items.order_by("pk")
    return list(items.values_list("post__external_id", "post__text", "post__author", "post__lat", "decision__answer"))


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.fixture
def labelled(db, tmp_path):
    project = categories_project(multiple=True)
    answers = [
        {"labels": [RESCUE, "education"]},
        {"labels": [], "no_label_applies": True},
        {},
        *[{"label": RESCUE}] * 2,
    ]
    posts = (
        {"id": str(10**18 + number), "text": text, "author": "maria", "lat": -33.5, "lon": 2, "city": "Tyre", **answer}
        for number, (text, answer) in enumerate(zip(AWKWARD, answers, strict=True))
    )
    load(project, tmp_path, jsonl(*posts))
    assert project.decided_count == 4
    return project


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_categories_import_back_unchanged(labelled, tmp_path, format):
    again = categories_project("again", multiple=True)
    report = load(again, tmp_path, exported(labelled, format, identified=True, unlabelled=True))
    assert (stored(again), report.notes) == (stored(labelled), 0)
    assert again.items.first().post.extra["city"] == "Tyre"


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_by_default_nobody_is_identified_and_only_decided_posts_leave(labelled, format):
    text = exported(labelled, format)
    assert not any(secret in text for secret in ("maria", "33.5", "Tyre", "+1 more"))
    rows = table(text) if format == "csv" else [json.loads(line) for line in text.splitlines()]
    assert [each["labels"] for each in rows[2:]] == [RESCUE if format == "csv" else [RESCUE]] * 2


def test_a_spreadsheet_shows_a_post_as_text_in_one_row(labelled):
    rows = table(exported(labelled, "csv", identified=True, unlabelled=True))
    assert [each["text"] for each in rows] == [f"'{AWKWARD[0]}", "'=kept", "' +1 more", "郑州暴雨", "'@maria is safe"]
    assert rows[0]["lat"] == "-33.5"


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_mentions_import_back_unchanged(project, tmp_path, format):
    load(project, tmp_path, jsonl(row(1, "=Tulsa County Jail", "Tulsa County Jail", "Tulsa County"), row(2, "dry")))
    again = make_project("again")
    assert load(again, tmp_path, exported(project, format)).notes == 0
    assert stored(again) == stored(project)


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_links_import_back(db, tmp_path, format):
    project, again = links_project(), links_project("again")
    add_named(project, "- Quolmwick is cut off")
    link_next(join(project, "ana"))
    load(again, tmp_path, exported(project, format))
    first, second = (Decision.objects.get(item__project=each).answer for each in (project, again))
    assert (second["mention"], second["place"]["lat"]) == (first["mention"], first["place"]["lat"])


@given(st.text(st.sampled_from("='+-@ \t\r\n\",a")))
def test_no_cell_can_run_and_each_reads_back(text):
    (written,) = table(b"".join(csv_lines(["text"], [{"text": text}])).decode())
    assert not written["text"].lstrip().startswith(tuple("=+-@"))
    assert unguarded(written) == {"text": text}
